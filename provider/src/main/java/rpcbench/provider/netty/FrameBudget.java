package rpcbench.provider.netty;

import io.netty.channel.Channel;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Bounds the memory that the unfinished frames of one event loop hold. Used on that loop only. */
final class FrameBudget {
    private final long limitBytes;

    /** In the order in which each last received something. */
    private final Map<Channel, Integer> held = new LinkedHashMap<>();

    private long totalBytes;

    FrameBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Records what a connection holds now, and closes the stalest ones until the total fits. */
    void hold(Channel channel, int bytes) {
        release(channel);
        held.put(channel, bytes);
        totalBytes += bytes;
        while (totalBytes > limitBytes) {
            Channel stalest = held.keySet().iterator().next();
            release(stalest);
            stalest.pipeline().fireExceptionCaught(new IOException("unfinished frames hold too much memory"));
        }
    }

    void release(Channel channel) {
        Integer bytes = held.isEmpty() ? null : held.remove(channel);
        if (bytes != null) {
            totalBytes -= bytes;
        }
    }
}
