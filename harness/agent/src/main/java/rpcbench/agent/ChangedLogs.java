package rpcbench.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the logs that have changed since they were last read. */
final class ChangedLogs {
    private final Map<Path, Long> sizes = new HashMap<>();

    /** Each whole, by its file name. */
    synchronized Map<String, byte[]> in(Path folder) {
        Map<String, byte[]> changed = new TreeMap<>();
        try (Stream<Path> files = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {
            for (Path file : files.toList()) {
                Long size = file.toFile().length();
                if (!size.equals(sizes.put(file, size))) {
                    changed.put(file.getFileName().toString(), Files.readAllBytes(file));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return changed;
    }
}
