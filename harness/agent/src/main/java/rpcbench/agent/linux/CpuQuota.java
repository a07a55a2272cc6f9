package rpcbench.agent.linux;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cgroup's limit on CPU time, as a container's CPU limit sets it. A process that reaches it is paused until the next period,
 * while the machine's cores look idle.
 *
 * @param group the folder of the cgroup that sets the limit
 */
public record CpuQuota(Path group, long quotaMicros, long periodMicros) {
    /**
     * Counters that only grow.
     *
     * @param periods in which the group used up its quota
     * @param micros for which its threads were paused, added up over the cores
     */
    public record Throttled(long periods, long micros) {}

    /** The lowest limit on a process, in cgroup v1 or v2. Empty if there is none, and on other systems than Linux. */
    public static Optional<CpuQuota> of(long pid) {
        return find(LinuxCounters.text("/proc/" + pid + "/cgroup"), LinuxCounters.text("/proc/self/mountinfo"));
    }

    /** A limit on any group above the process's own applies too. */
    static Optional<CpuQuota> find(String cgroups, String mountInfo) {
        return mountInfo
                .lines()
                .flatMap(mount -> groupsUnder(mount, cgroups))
                .flatMap(group -> read(group).stream())
                .min(Comparator.comparingDouble(CpuQuota::cores));
    }

    public double cores() {
        return (double) quotaMicros / periodMicros;
    }

    public Throttled throttled() {
        String stat = group.resolve("cpu.stat").toString();
        long v1Micros = Objects.requireNonNullElse(LinuxCounters.valueAfter(stat, "throttled_time"), 0L) / 1000;
        return new Throttled(
                Objects.requireNonNullElse(LinuxCounters.valueAfter(stat, "nr_throttled"), 0L),
                Objects.requireNonNullElse(LinuxCounters.valueAfter(stat, "throttled_usec"), v1Micros));
    }

    /** The folders of the process's group and of its parents, if this line of mountinfo is a cgroup that controls CPU time. */
    private static Stream<Path> groupsUnder(String mount, String cgroups) {
        List<String> fields = List.of(mount.split(" "));
        boolean v2 = mount.contains(" - cgroup2 ");
        if (!v2 && !(mount.contains(" - cgroup ") && namesCpu(fields.get(fields.size() - 1)))) {
            return Stream.empty();
        }
        // A container may have only its own group mounted, and not the whole tree.
        Path mountedGroup = Path.of(fields.get(3));
        Path mountPoint = Path.of(fields.get(4));
        return cgroups.lines()
                .map(line -> line.split(":", 3))
                .filter(entry -> v2 ? entry[1].isEmpty() : namesCpu(entry[1]))
                .map(entry -> Path.of(entry[2]))
                .filter(own -> own.startsWith(mountedGroup))
                .map(own -> mountPoint.resolve(mountedGroup.relativize(own)))
                .flatMap(own ->
                        Stream.iterate(own, group -> group != null && group.startsWith(mountPoint), Path::getParent));
    }

    private static boolean namesCpu(String controllers) {
        return List.of(controllers.split(",")).contains("cpu");
    }

    /** A group without a limit has "max" in v2, and -1 in v1. */
    private static Optional<CpuQuota> read(Path group) {
        String v2 = LinuxCounters.text(group + "/cpu.max");
        String limit = v2.isEmpty()
                ? LinuxCounters.text(group + "/cpu.cfs_quota_us") + " "
                        + LinuxCounters.text(group + "/cpu.cfs_period_us")
                : v2;
        return Optional.of(limit)
                .filter(text -> text.matches("\\d+ \\d+"))
                .map(text -> text.split(" ", 2))
                .map(numbers -> new CpuQuota(group, Long.parseLong(numbers[0]), Long.parseLong(numbers[1])));
    }
}
