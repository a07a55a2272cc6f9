package rpcbench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.process.control.PeerException;

/** A JDK on this host that {@code provider-java} names, by its folder or by its {@code bin/java}. */
record Jdk(String path) {
    private static final Pattern VERSION = Pattern.compile("version \"(?:1\\.)?(\\d{1,3})");

    String program() {
        Path given = Path.of(path);
        return (Files.isDirectory(given) ? given.resolve("bin/java") : given).toString();
    }

    /** Its major version, such as 21. Throws a {@link PeerException} that says why if it does not run. */
    int feature() {
        if (!Files.isExecutable(Path.of(program()))) {
            throw new PeerException("there is no program " + program());
        }
        try {
            Process java = new ProcessBuilder(program(), "-version")
                    .redirectErrorStream(true)
                    .start();
            if (!java.waitFor(Agent.ANSWER_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                java.destroyForcibly();
                throw new PeerException(program() + " -version did not end");
            }
            Matcher version = VERSION.matcher(new String(java.getInputStream().readAllBytes(), UTF_8));
            if (!version.find()) {
                throw new PeerException(program() + " -version printed no version of Java");
            }
            return Integer.parseInt(version.group(1));
        } catch (IOException e) {
            throw new PeerException(String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PeerException("interrupted");
        }
    }
}
