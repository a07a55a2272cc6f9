package rpcbench.agent.watch;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.software.os.OSProcess;
import oshi.software.os.OperatingSystem;
import rpcbench.agent.linux.CpuQuota;
import rpcbench.agent.linux.LinuxCounters;
import rpcbench.model.watch.ServiceReading.Figure;

/** What the operating system says about a process and those below it, added up. It works for any program. */
final class ProcessTree {
    private static final int MILLIS_PER_TICK = 10;

    /** In /proc/PID/stat, after the program's name. Then come its user and system time, and those of its ended children. */
    private static final int FIELDS_BEFORE_TIMES = 11;

    private final OperatingSystem system = new SystemInfo().getOperatingSystem();
    private final CentralProcessor host = new SystemInfo().getHardware().getProcessor();
    private long[] hostTicks = host.getSystemCpuLoadTicks();
    private final ProcessHandle root;
    private final double cores;
    private final RunningTotal cpuMillis = new RunningTotal();
    private final RunningTotal pageFaults = new RunningTotal();

    /** A sum over processes. It would fall when one ends that no parent waits for, so what that one had is kept. */
    private static final class RunningTotal {
        private double lastSum;
        private double total;

        double update(double sum) {
            total += Math.max(0, sum - lastSum);
            lastSum = sum;
            return total;
        }
    }

    ProcessTree(ProcessHandle root) {
        this.root = root;
        OSProcess process = system.getProcess((int) root.pid());
        long mask = process == null ? 0 : process.getAffinityMask();
        // The mask has 64 bits, so a full one says nothing.
        int allowed = mask == 0 || mask == -1 ? Runtime.getRuntime().availableProcessors() : Long.bitCount(mask);
        cores = Math.min(allowed, CpuQuota.of(root.pid()).map(CpuQuota::cores).orElse(Double.POSITIVE_INFINITY));
    }

    long pid() {
        return root.pid();
    }

    /** Parents come before their children. This process is left out, in case it runs below the same shell. */
    List<ProcessHandle> members() {
        return ServiceMembers.of(root).stream()
                .filter(member -> !member.equals(ProcessHandle.current()))
                .toList();
    }

    /** Empty once the process has ended. */
    synchronized Map<Figure, Double> read() {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        List<ProcessHandle> members = members();
        double usedMillis =
                members.stream().mapToDouble(this::cpuMillisWithEndedChildren).sum();
        List<OSProcess> alive = members.stream()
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
            figures.merge(Figure.RESIDENT_BYTES, (double) process.getResidentMemory(), Double::sum);
            figures.merge(Figure.THREADS, (double) process.getThreadCount(), Double::sum);
            // Another user's descriptors cannot be listed, which shows as none.
            long openFiles = process.getOpenFiles();
            if (openFiles > 0) {
                figures.merge(Figure.OPEN_FILES, (double) openFiles, Double::sum);
            }
        }
        figures.put(Figure.CPU_SECONDS, cpuMillis.update(usedMillis) / 1e3);
        figures.put(
                Figure.PAGE_FAULTS,
                pageFaults.update(alive.stream()
                        .mapToDouble(process -> process.getMinorFaults() + process.getMajorFaults())
                        .sum()));
        figures.put(Figure.CORES, cores);
        long[] ticks = host.getSystemCpuLoadTicks();
        figures.put(Figure.HOST_CPU_SHARE, host.getSystemCpuLoadBetweenTicks(hostTicks, ticks));
        hostTicks = ticks;
        return figures;
    }

    /** Linux adds a child's time to its parent's when the parent waits for it. OSHI does not give that part. */
    private double cpuMillisWithEndedChildren(ProcessHandle member) {
        String stat = LinuxCounters.text("/proc/" + member.pid() + "/stat");
        if (stat.isEmpty()) {
            OSProcess process = system.getProcess((int) member.pid());
            return process == null ? 0 : process.getUserTime() + process.getKernelTime();
        }
        return MILLIS_PER_TICK
                * LinuxCounters.words(stat.substring(stat.lastIndexOf(')') + 1)).stream()
                        .skip(FIELDS_BEFORE_TIMES)
                        .limit(4)
                        .mapToDouble(Double::parseDouble)
                        .sum();
    }
}
