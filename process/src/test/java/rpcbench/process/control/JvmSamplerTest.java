package rpcbench.process.control;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import rpcbench.core.Json;

class JvmSamplerTest {
    private final JvmSampler sampler = new JvmSampler(thread -> false);

    @Test
    @EnabledOnOs(OS.LINUX)
    void touchingNewMemoryAddsPageFaults() {
        long before = requireNonNull(sample().pageFaults());
        ByteBuffer zeroed = ByteBuffer.allocateDirect(40 << 20);
        // Huge pages are 2 MB each, so this is the least that any system needs.
        assertThat(sample().pageFaults()).isGreaterThanOrEqualTo(before + zeroed.capacity() / (2 << 20));
    }

    @Test
    void aSampleStoredWithoutPageFaultsHasNone() {
        String stored = Json.MAPPER.writeValueAsString(sample()).replaceAll(",\"page_faults\":\\d+", "");
        assertThat(Json.MAPPER.readValue(stored, Sample.Jvm.class).pageFaults()).isNull();
    }

    private Sample.Jvm sample() {
        return sampler.sample(() -> Sample.Calls.NONE).jvm();
    }
}
