package rpcbench.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessLogTest {
    private static final String FATAL = "Exception in thread \"main\" java.net.BindException: Address already in use";

    @Test
    void theExceptionThatEndedAJvmIsShownOnceHoweverManyLinesFollowIt(@TempDir Path folder) {
        ProcessLog log = new ProcessLog(folder.resolve("service.log"));
        log.add(FATAL);
        assertThat(log.tail()).isEqualTo("  " + FATAL);

        IntStream.rangeClosed(1, 40).forEach(line -> log.add("shutting down " + line));

        assertThat(log.tail())
                .startsWith("  " + FATAL + "\n  [...]\n  shutting down 33\n")
                .endsWith("shutting down 40");
    }
}
