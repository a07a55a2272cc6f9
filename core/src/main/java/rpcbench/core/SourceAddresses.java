package rpcbench.core;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the local end of new connections, so that the TIME_WAIT sockets of one trial cannot slow the next. Linux
 * routes all of 127/8 to loopback, so there each instance starts at a random address of that range. Thread-safe.
 */
public final class SourceAddresses {
    /** The start of a restricted port range: below Linux's ephemeral ports, so that it collides with none. */
    public static final int FIRST_PORT = 20_000;

    /**
     * A bound socket cannot reuse a TIME_WAIT port as an unbound one does on loopback. Moving on this often keeps
     * binding as cheap as that reuse, and stays within the odd ports, which leaves the even ones to other programs.
     */
    private static final int CONNECTIONS_PER_ADDRESS = 2_000;

    private static final boolean LINUX = System.getProperty("os.name").startsWith("Linux");
    private static final int ADDRESSES = 100 << 16;

    private final boolean fresh;
    private final int ports;
    private final int first = ThreadLocalRandom.current().nextInt(ADDRESSES);
    private final AtomicLong opened = new AtomicLong();

    /**
     * @param fresh whether to leave 127.0.0.1
     * @param ports how many source ports there are, or 0 for all that the system has
     */
    public SourceAddresses(boolean fresh, int ports) {
        this.fresh = fresh;
        this.ports = ports;
    }

    /** The address to bind before connecting, or null to leave it to the system. */
    public @Nullable InetSocketAddress next(InetAddress target) {
        long index = opened.getAndIncrement();
        boolean own = fresh && LINUX && target instanceof Inet4Address && target.isLoopbackAddress();
        if (ports > 0) {
            int port = FIRST_PORT + (int) (index % ports);
            return own ? new InetSocketAddress(loopback(first), port) : new InetSocketAddress(port);
        }
        return own ? new InetSocketAddress(loopback(first + index / CONNECTIONS_PER_ADDRESS), 0) : null;
    }

    private static InetAddress loopback(long index) {
        int address = (127 << 24) + (100 << 16) + (int) (index % ADDRESSES);
        try {
            return InetAddress.getByAddress(
                    ByteBuffer.allocate(Integer.BYTES).putInt(address).array());
        } catch (UnknownHostException e) {
            throw new AssertionError("four bytes are an address", e);
        }
    }
}
