package rpcbench.provider;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Asks the system about a port by binding it for a moment. */
final class Ports {
    private Ports() {}

    /** The address's own port, or a free one in place of 0. */
    static int probe(InetSocketAddress address) throws IOException {
        try (ServerSocket probe = new ServerSocket(address.getPort(), 1, address.getAddress())) {
            return probe.getLocalPort();
        }
    }

    static boolean isFree(InetSocketAddress address) {
        try {
            probe(address);
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
