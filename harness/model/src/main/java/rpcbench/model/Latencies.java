package rpcbench.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;

/** A histogram of nanoseconds, kept compressed: a long run holds thousands of them. */
public record Latencies(@JsonValue String encoded) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Latencies {}

    /** Takes any latency that a deadline allows, to three digits, without ever resizing. */
    public static Histogram newHistogram() {
        return new Histogram(1, Duration.ofHours(4).toNanos(), 3);
    }

    public static Latencies of(Histogram histogram) {
        ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
        int length = histogram.encodeIntoCompressedByteBuffer(buffer);
        return new Latencies(Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length)));
    }

    public static Histogram merge(Stream<Latencies> parts) {
        Histogram merged = newHistogram();
        parts.forEach(part -> merged.add(part.histogram()));
        return merged;
    }

    public Histogram histogram() {
        try {
            return Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(encoded)), 0);
        } catch (DataFormatException | RuntimeException e) {
            throw new BadInputException("a stored histogram is damaged: " + FailureKind.describe(e));
        }
    }
}
