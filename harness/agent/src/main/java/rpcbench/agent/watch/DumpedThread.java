package rpcbench.agent.watch;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rpcbench.model.secrets.Secrets;

/**
 * One Java thread in a thread dump.
 *
 * @param nativeId what the operating system knows it by; absent for a virtual thread
 * @param frames as {@code package.Class.method}, the innermost first
 * @param lock the address of the lock that it waits for, if it does
 * @param allocated absent before Java 11, as is the CPU time
 */
record DumpedThread(
        long id,
        @Nullable Long nativeId,
        String name,
        boolean runnable,
        List<String> frames,
        @Nullable String lock,
        @Nullable Double cpuSeconds,
        @Nullable Allocated allocated) {
    private static final Pattern HEADER = Pattern.compile("\"(.*)\" #(\\d+) (.*)");

    /** A thread that carries a virtual one has its id only in the first form. */
    private static final Pattern NATIVE_ID = Pattern.compile("(?:^\\[| nid=)(\\w+)");

    private static final Pattern CPU = Pattern.compile("cpu=(\\d+)[.,](\\d+)ms");
    private static final Pattern ALLOCATED = Pattern.compile("allocated=(\\d+)([BKMG])");
    private static final Pattern LOCK = Pattern.compile("\t- (?:waiting to (?:re-)?lock(?: in wait\\(\\))? <(\\w+)>"
            + "|parking to wait for +<(\\w+)> \\(a java\\.util\\.concurrent\\.locks\\.(?:Reentrant|Stamped)).*");

    /** A total that the JVM has rounded down to a whole number of units. */
    record Allocated(double bytes, double unit) {}

    /** Reads the output of {@code Thread.print}. A thread of the JVM's own, such as the compiler's, has no frames. */
    static List<DumpedThread> parse(String dump) {
        List<DumpedThread> threads = new ArrayList<>();
        for (String block : dump.split("\n(?=\")", -1)) {
            List<String> lines =
                    block.lines().takeWhile(line -> !line.isEmpty()).toList();
            Matcher header = HEADER.matcher(lines.isEmpty() ? "" : lines.get(0));
            List<String> frames = lines.stream()
                    .filter(line -> line.startsWith("\tat ") && line.contains("("))
                    .map(line -> line.substring("\tat ".length(), line.indexOf('(')))
                    .toList();
            if (header.matches() && lines.size() > 1) {
                threads.add(new DumpedThread(
                        Long.parseLong(header.group(2)),
                        NATIVE_ID
                                .matcher(header.group(3))
                                .results()
                                .map(id -> Long.decode(id.group(1)))
                                .findFirst()
                                .orElse(0L),
                        Secrets.scrubLog(header.group(1)),
                        lines.get(1).endsWith("State: RUNNABLE"),
                        frames,
                        lock(lines),
                        cpuSeconds(header.group(3)),
                        allocated(header.group(3))));
            }
        }
        return threads;
    }

    /** Its name without its own number, and without the address that Dubbo puts in. */
    String pool() {
        String pool = name.replaceFirst("-[^-]*:\\d+-thread-\\d+$", "").replaceFirst("[-_#. ]*\\d+$", "");
        return pool.isEmpty() ? name : pool;
    }

    boolean isVirtual() {
        return nativeId == null;
    }

    /** Whether it is, or may be, one of the platform threads that virtual threads run on. */
    boolean mayBeCarrier() {
        return (name.matches("ForkJoinPool-\\d+-worker-\\d+")
                        && frames.stream().allMatch(frame -> frame.startsWith("java.") || frame.startsWith("jdk.")))
                || frames.contains("jdk.internal.vm.Continuation.run");
    }

    private static @Nullable String lock(List<String> lines) {
        return lines.stream()
                .filter(line -> line.startsWith("\t- "))
                .map(LOCK::matcher)
                .filter(Matcher::matches)
                .map(line -> line.group(line.group(1) != null ? 1 : 2))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Double cpuSeconds(String header) {
        Matcher cpu = CPU.matcher(header);
        return cpu.find() ? Double.parseDouble(cpu.group(1) + "." + cpu.group(2)) / 1e3 : null;
    }

    private static @Nullable Allocated allocated(String header) {
        Matcher total = ALLOCATED.matcher(header);
        if (!total.find()) {
            return null;
        }
        double unit = Math.pow(1024, "BKMG".indexOf(total.group(2)));
        return new Allocated(Double.parseDouble(total.group(1)) * unit, unit);
    }
}
