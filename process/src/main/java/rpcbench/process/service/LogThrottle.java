package rpcbench.process.service;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.FilterReply;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Passes a logger's first ten events, then its 16th, 32nd, 64th and so on. Out of descriptors, a server would otherwise
 * log tens of megabytes a second.
 */
public final class LogThrottle extends Filter<ILoggingEvent> {
    private static final int ALWAYS_SHOWN = 10;

    private final Map<String, AtomicLong> seen = new ConcurrentHashMap<>();

    /** Called by Logback. */
    public LogThrottle() {}

    @Override
    public FilterReply decide(ILoggingEvent event) {
        // Netty and libthrift catch this error, log it, and carry on half working.
        for (IThrowableProxy error = event.getThrowableProxy(); error != null; error = error.getCause()) {
            if (error.getClassName().matches(".*\\.OutOf(Direct)?MemoryError")) {
                ServiceOptions.die("java.lang.OutOfMemoryError: " + error.getMessage());
            }
        }
        long count = seen.computeIfAbsent(event.getLoggerName(), name -> new AtomicLong())
                .incrementAndGet();
        return count <= ALWAYS_SHOWN || Long.bitCount(count) == 1 ? FilterReply.NEUTRAL : FilterReply.DENY;
    }
}
