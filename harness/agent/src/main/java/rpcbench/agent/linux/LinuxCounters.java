package rpcbench.agent.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What only Linux shows, from its /proc and /sys files. Elsewhere every answer is null or empty. */
public final class LinuxCounters {
    private LinuxCounters() {}

    public static String text(String file) {
        // A stream with a buffer, because some of these files must be read in one piece.
        try (BufferedReader in = Files.newBufferedReader(Path.of(file), ISO_8859_1)) {
            return in.lines().collect(Collectors.joining("\n")).strip();
        } catch (IOException | UncheckedIOException absent) {
            return "";
        }
    }

    public static @Nullable Integer sysctl(String name) {
        String value = text("/proc/sys/" + name);
        return value.isEmpty() ? null : Integer.valueOf(value);
    }

    public static @Nullable Integer localPorts() {
        List<String> range = words(text("/proc/sys/net/ipv4/ip_local_port_range"));
        return range.size() == 2 ? Integer.parseInt(range.get(1)) - Integer.parseInt(range.get(0)) + 1 : null;
    }

    /** Reads one counter from a file in which a line of names is followed by a line of values. */
    public static @Nullable Long counter(String table, String name) {
        List<String> lines = table.lines().toList();
        for (int i = 0; i + 1 < lines.size(); i += 2) {
            if (lines.get(i).contains(name)) {
                return Long.valueOf(
                        words(lines.get(i + 1)).get(words(lines.get(i)).indexOf(name)));
            }
        }
        return null;
    }

    /** Reads one value from a file in which each name is followed by its value. */
    public static @Nullable Long valueAfter(String file, String name) {
        List<String> words = words(text(file));
        int at = words.indexOf(name);
        return at < 0 ? null : Long.valueOf(words.get(at + 1));
    }

    /** For each direction of each interface that knows its speed, how many seconds its traffic has taken so far. */
    public static Map<String, Double> linkSeconds() {
        Map<String, Double> seconds = new HashMap<>();
        text("/proc/net/dev")
                .lines()
                .skip(2)
                .map(line -> words(line.replace(':', ' ')))
                .forEach(row -> {
                    String megabits = text("/sys/class/net/" + row.get(0) + "/speed");
                    if (megabits.matches("[1-9]\\d*")) {
                        double bytesASecond = Long.parseLong(megabits) * 1e6 / 8;
                        seconds.put(row.get(0) + " in", Double.parseDouble(row.get(1)) / bytesASecond);
                        seconds.put(row.get(0) + " out", Double.parseDouble(row.get(9)) / bytesASecond);
                    }
                });
        return seconds;
    }

    /** The cores that this process may run on. */
    public static List<Integer> allowedCpus() {
        Matcher list = Pattern.compile("Cpus_allowed_list:\\s*(\\S+)").matcher(text("/proc/self/status"));
        if (!list.find()) {
            return List.of();
        }
        return Arrays.stream(list.group(1).split(","))
                .map(range -> range.split("-"))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    public static List<String> words(String text) {
        return List.of(text.strip().split("\\s+"));
    }
}
