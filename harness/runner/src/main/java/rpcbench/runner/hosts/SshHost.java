package rpcbench.runner.hosts;

import java.util.List;
import java.util.Optional;

/** A host behind the system's OpenSSH client, with the user's own configuration and host-key checking. */
record SshHost(String destination) implements Host {
    /** Batch mode, because nobody could answer a prompt: the input carries the agent's messages. */
    @Override
    public List<String> command(List<String> words) {
        return List.of(
                "ssh",
                "-T",
                "-oBatchMode=yes",
                "-oConnectTimeout=10",
                "-oServerAliveInterval=5",
                "-oServerAliveCountMax=4",
                "--",
                destination,
                ShellQuoting.joinExactly(words));
    }

    /** The destination may be an alias, so ssh is asked what it stands for. */
    @Override
    public String address() {
        return ShellQuoting.output(List.of("ssh", "-G", "--", destination), "")
                .lines()
                .filter(line -> line.startsWith("hostname "))
                .map(line -> line.substring("hostname ".length()))
                .findFirst()
                .orElse(destination);
    }

    @Override
    public Optional<String> cache() {
        return Optional.of("\"${XDG_CACHE_HOME:-$HOME/.cache}/rpcbench\"");
    }
}
