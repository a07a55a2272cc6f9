package rpcbench.runner.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rpcbench.model.LaunchRecord;

class WarmupStateTest {
    @Test
    void aPlateauWithABusyCompilerIsNotWarm() {
        assertThat(after(10, 3000, 0.5, 10, 3000, 0.5, 10, 3000, 0.2).isWarm()).isFalse();
    }

    @Test
    void aQuietCompilerWithRisingThroughputIsNotWarm() {
        assertThat(after(10, 5000, 0, 10, 6000, 0).isWarm()).isFalse();
    }

    @Test
    void onlyTurnsAtFullLoadCount() {
        assertThat(after(1, 3000, 0, 10, 3000, 0).isWarm()).isFalse();
        assertThat(after(1, 3000, 0.9, 10, 6000, 0.01, 10, 6100, 0.02).isWarm()).isTrue();
    }

    /** Concurrency, throughput and compiler share of each window in turn. */
    private static WarmupState after(double... figures) {
        WarmupState warmth = new WarmupState(10);
        for (int i = 0; i < figures.length; i += 3) {
            warmth.add(new LaunchRecord.Window(0, 0, (int) figures[i], figures[i + 1], figures[i + 2], null));
        }
        return warmth;
    }
}
