package rpcbench.provider.netty;

import io.netty.channel.Channel;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Bounds the memory that the unfinished frames of one event loop hold. Used on that loop only. */
final class FrameBudget {
    private final long limitBytes;

    /** In the order in which each last received something. */
    private final Map<Channel, Integer> bytesByChannel = new LinkedHashMap<>();

    private long totalBytes;

    FrameBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Records what a connection holds now, and closes those that have been silent longest until the total fits. */
    void hold(Channel channel, int bytes) {
        release(channel);
        bytesByChannel.put(channel, bytes);
        totalBytes += bytes;
        while (totalBytes > limitBytes) {
            Channel oldest = bytesByChannel.keySet().iterator().next();
            release(oldest);
            oldest.pipeline().fireExceptionCaught(new IOException("unfinished frames hold too much memory"));
        }
    }

    void release(Channel channel) {
        Integer bytes = bytesByChannel.isEmpty() ? null : bytesByChannel.remove(channel);
        if (bytes != null) {
            totalBytes -= bytes;
        }
    }
}
