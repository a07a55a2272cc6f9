package rpcbench.load.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;
import rpcbench.model.calls.CallLine;
import rpcbench.model.service.Target;

/** A calls file that is being written. One thread adds calls, and any thread may count what is left out. */
public final class Recording implements AutoCloseable {
    private static final int MAX_REASONS = 40;

    private final Path file;
    private final long maxCalls;
    private final long maxBytes;
    private final CredentialVariables credentials = new CredentialVariables();
    private final CallStatistics statistics = new CallStatistics();
    private final Map<String, LeftOut> leftOut = new ConcurrentHashMap<>();
    private @Nullable OutputStream out;
    private long bytes;
    private volatile @Nullable String limitReached;

    /** The calls or lines that were left out for one reason, and where the first is if they were in a file. */
    public record LeftOut(String reason, long count, String first) {}

    /** A file that exists is replaced only when the first call comes. */
    public Recording(Path file, long maxCalls, long maxBytes) {
        this.file = file;
        this.maxCalls = maxCalls;
        this.maxBytes = maxBytes;
    }

    public CallStatistics statistics() {
        return statistics;
    }

    /** Each credential's variable, and the environment variable that is to give its value. */
    public Map<String, String> credentials() {
        return credentials.used();
    }

    /** The most frequent first. */
    public List<LeftOut> leftOut() {
        return leftOut.values().stream()
                .sorted(Comparator.comparingLong(LeftOut::count).reversed().thenComparing(LeftOut::reason))
                .toList();
    }

    /** Which limit has ended the recording, if one has. */
    public Optional<String> limitReached() {
        return Optional.ofNullable(limitReached);
    }

    /** @param time when the call was made, if that is known */
    void add(Target call, @Nullable Instant time) {
        if (limitReached != null) {
            return;
        }
        Target safe = credentials.replaceIn(call);
        // In a calls file, the bare replacement character is the mark of a wrong encoding.
        byte[] line = (CallLine.format(safe).replace("\ufffd", "\\ufffd") + "\n").getBytes(UTF_8);
        if (bytes + line.length > maxBytes) {
            limitReached = "the size of " + Units.formatSize(maxBytes);
            return;
        }
        write(stream -> stream.write(line));
        bytes += line.length;
        statistics.add(safe, time);
        if (statistics.calls() == maxCalls) {
            limitReached = Units.plural(maxCalls, "call");
        }
    }

    void leaveOut(String reason, long count, String place) {
        String listed = leftOut.size() < MAX_REASONS || leftOut.containsKey(reason) ? reason : "other reasons";
        leftOut.merge(
                listed,
                new LeftOut(listed, count, place),
                (earlier, more) -> new LeftOut(listed, earlier.count() + count, earlier.first()));
    }

    void flush() {
        if (out != null) {
            write(OutputStream::flush);
        }
    }

    @Override
    public void close() {
        if (out != null) {
            write(OutputStream::close);
        }
    }

    private void write(IOConsumer<OutputStream> action) {
        try {
            if (out == null) {
                out = new BufferedOutputStream(open(), 1 << 16);
            }
            action.accept(out);
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be written: " + FailureKind.describe(e));
        }
    }

    /** The file is made anew, so that nobody else has ever been able to open it. A pipe is written as it is. */
    private OutputStream open() throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            return Files.newOutputStream(file, StandardOpenOption.WRITE);
        }
        Files.deleteIfExists(file);
        return Channels.newOutputStream(Files.newByteChannel(
                file,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))));
    }
}
