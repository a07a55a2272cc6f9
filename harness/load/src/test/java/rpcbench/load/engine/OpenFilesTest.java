package rpcbench.load.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Settings;

class OpenFilesTest {
    @Test
    void moreConnectionsThanTheLimitOfOpenFilesAreRefusedAtOnce() {
        OpenFiles.check(Settings.of(Map.of("concurrency", 800)), 100, 1024);
        assertThatThrownBy(() -> OpenFiles.check(Settings.of(Map.of("concurrency", 2000)), 100, 1024))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("ulimit -n");
    }
}
