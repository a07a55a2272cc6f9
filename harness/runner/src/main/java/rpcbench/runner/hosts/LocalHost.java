package rpcbench.runner.hosts;

import java.util.List;
import java.util.Optional;
import rpcbench.core.Endpoint;

/** This machine. */
final class LocalHost implements Host {
    @Override
    public List<String> command(List<String> words) {
        return words;
    }

    @Override
    public String address() {
        return Endpoint.LOOPBACK;
    }

    @Override
    public Optional<String> cache() {
        return Optional.empty();
    }
}
