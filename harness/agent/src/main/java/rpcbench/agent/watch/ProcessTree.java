package rpcbench.agent.watch;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import oshi.SystemInfo;
import oshi.software.os.OSProcess;
import oshi.software.os.OperatingSystem;
import rpcbench.model.watch.ServiceReading.Figure;

/** What the operating system says about a process and those below it, added up. It works for any program. */
final class ProcessTree {
    private final OperatingSystem system = new SystemInfo().getOperatingSystem();
    private final ProcessHandle root;
    private final int cores;

    /** The last totals of each process, kept after it has ended so that the sums never fall. */
    private final Map<Integer, Totals> totals = new HashMap<>();

    private record Totals(long cpuMillis, long pageFaults) {}

    ProcessTree(ProcessHandle root) {
        this.root = root;
        OSProcess process = system.getProcess((int) root.pid());
        long mask = process == null ? 0 : process.getAffinityMask();
        // The mask has 64 bits, so a full one says nothing.
        cores = mask == 0 || mask == -1 ? Runtime.getRuntime().availableProcessors() : Long.bitCount(mask);
    }

    /** Parents come before their children. This process is left out, in case it runs below the same shell. */
    List<ProcessHandle> members() {
        return Stream.concat(Stream.of(root), root.descendants())
                .filter(member -> !member.equals(ProcessHandle.current()))
                .toList();
    }

    /** Empty once the process has ended. */
    synchronized Map<Figure, Double> read() {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        List<OSProcess> alive = members().stream()
                .filter(ProcessHandle::isAlive)
                .map(member -> system.getProcess((int) member.pid()))
                .filter(Objects::nonNull)
                .filter(process ->
                        process.getState() != OSProcess.State.INVALID && process.getState() != OSProcess.State.ZOMBIE)
                .toList();
        if (alive.isEmpty()) {
            return figures;
        }
        for (OSProcess process : alive) {
            totals.put(
                    process.getProcessID(),
                    new Totals(
                            process.getUserTime() + process.getKernelTime(),
                            process.getMinorFaults() + process.getMajorFaults()));
            figures.merge(Figure.RESIDENT_BYTES, (double) process.getResidentMemory(), Double::sum);
            figures.merge(Figure.THREADS, (double) process.getThreadCount(), Double::sum);
            // Another user's descriptors cannot be listed, which shows as none.
            long openFiles = process.getOpenFiles();
            if (openFiles > 0) {
                figures.merge(Figure.OPEN_FILES, (double) openFiles, Double::sum);
            }
        }
        figures.put(
                Figure.CPU_SECONDS,
                totals.values().stream().mapToLong(Totals::cpuMillis).sum() / 1e3);
        figures.put(
                Figure.PAGE_FAULTS,
                totals.values().stream().mapToDouble(Totals::pageFaults).sum());
        figures.put(Figure.CORES, (double) cores);
        return figures;
    }
}
