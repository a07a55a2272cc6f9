package rpcbench.process.service;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.spi.FilterReply;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogThrottleTest {
    @Test
    void aMillionEventsFromOneLoggerLeaveAFewLines() {
        LogThrottle throttle = new LogThrottle();
        LoggingEvent event = new LoggingEvent();
        event.setLoggerName("accept");
        assertThat(IntStream.range(0, 1_000_000)
                        .filter(i -> throttle.decide(event) != FilterReply.DENY)
                        .count())
                .isEqualTo(26);
    }
}
