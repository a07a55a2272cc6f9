package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import rpcbench.model.watch.ServiceReading.Figure;

/**
 * The performance counters that a JVM keeps in a file, as {@code jstat} reads them. That needs no attaching and does not
 * pause the JVM. The JDK's own reader of the file is not public.
 */
record JvmCounters(Path file) {
    private static final int BYTE_ORDER_AT = 4;
    private static final int FIRST_ENTRY_AT = 24;
    private static final int ENTRY_COUNT_AT = 28;

    // Within an entry, which begins with its length.
    private static final int NAME_AT = 4;
    private static final int TYPE_AT = 12;
    private static final int VALUE_AT = 16;

    /** Empty if the JVM keeps no such file. */
    static Optional<JvmCounters> of(long pid) throws IOException {
        Path maps = Path.of("/proc/" + pid + "/maps");
        long ownPid = HotSpot.pidInItsNamespace(pid);
        Optional<Path> file = Files.exists(maps)
                ? Files.readAllLines(maps, ISO_8859_1).stream()
                        .filter(line -> line.matches(".*/hsperfdata_[^/]*/" + ownPid))
                        .findFirst()
                        .map(line -> Path.of("/proc/" + pid + "/root" + line.substring(line.indexOf('/'))))
                : Optional.of(Path.of(
                        System.getProperty("java.io.tmpdir"),
                        "hsperfdata_" + System.getProperty("user.name"),
                        String.valueOf(pid)));
        return file.filter(Files::isReadable).map(JvmCounters::new);
    }

    Map<Figure, Double> read() throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        String text = new String(bytes, ISO_8859_1);
        Map<String, Double> counters = counters(bytes, text);
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        Double ticksPerSecond = counters.get("sun.os.hrt.frequency");
        if (ticksPerSecond != null) {
            // Shenandoah counts its concurrent work as the collector's time, so its pauses are taken from the
            // safepoints.
            sum(
                            counters,
                            text.contains("\0Shenandoah ")
                                    ? "sun\\.rt\\.safepointTime"
                                    : "sun\\.gc\\.collector\\.\\d+\\.time")
                    .ifPresent(ticks -> figures.put(Figure.GC_SECONDS, ticks / ticksPerSecond));
            sum(counters, "sun\\.gc\\.collector\\.\\d+\\.invocations")
                    .ifPresent(count -> figures.put(Figure.GC_COUNT, count));
            sum(counters, "java\\.ci\\.totalTime")
                    .ifPresent(ticks -> figures.put(Figure.JIT_SECONDS, ticks / ticksPerSecond));
            sum(counters, "sun\\.gc\\.generation\\.\\d+\\.space\\.\\d+\\.used")
                    .ifPresent(used -> figures.put(Figure.HEAP_BYTES, used));
        }
        // New objects go to the eden, so the survivor and old spaces hold what the last collection left.
        if (counters.containsKey("sun.gc.generation.0.space.1.used")
                && figures.getOrDefault(Figure.GC_COUNT, 0.0) > 0) {
            sum(counters, "sun\\.gc\\.generation\\.(0\\.space\\.[12]|1\\.space\\.0)\\.used")
                    .ifPresent(used -> figures.put(Figure.HEAP_AFTER_GC_BYTES, used));
        }
        return figures;
    }

    /** Whether the JVM has finished starting. */
    boolean hasStarted() throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        return counters(bytes, new String(bytes, ISO_8859_1)).getOrDefault("sun.rt.vmInitDoneTime", 0.0) > 0;
    }

    private static Map<String, Double> counters(byte[] bytes, String text) throws IOException {
        Map<String, Double> counters = new HashMap<>();
        try {
            ByteBuffer data = ByteBuffer.wrap(bytes)
                    .order(bytes[BYTE_ORDER_AT] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            int entry = data.getInt(FIRST_ENTRY_AT);
            for (int left = data.getInt(ENTRY_COUNT_AT); left > 0; left--) {
                if (data.get(entry + TYPE_AT) == 'J') {
                    int name = entry + data.getInt(entry + NAME_AT);
                    counters.put(text.substring(name, text.indexOf(0, name)), (double)
                            data.getLong(entry + data.getInt(entry + VALUE_AT)));
                }
                entry += data.getInt(entry);
            }
        } catch (IndexOutOfBoundsException e) {
            throw new IOException("its file of counters is incomplete", e);
        }
        return counters;
    }

    private static Optional<Double> sum(Map<String, Double> counters, String names) {
        Pattern pattern = Pattern.compile(names);
        return counters.entrySet().stream()
                .filter(counter -> pattern.matcher(counter.getKey()).matches())
                .map(Map.Entry::getValue)
                .reduce(Double::sum);
    }
}
