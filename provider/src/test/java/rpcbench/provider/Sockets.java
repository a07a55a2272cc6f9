package rpcbench.provider;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;

/** Raw sockets in tests. */
public final class Sockets {
    private Sockets() {}

    /** Blocks until the peer sends something or closes. */
    public static boolean isClosedByPeer(Socket socket) throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }
}
