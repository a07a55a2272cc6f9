package rpcbench.model.plan;

import org.jspecify.annotations.Nullable;

/**
 * One host: a pod, an SSH destination, or with neither, this machine.
 *
 * @param name unique in a plan, and safe as a file name
 * @param address what other hosts reach it by
 * @param bind what its providers listen on, where that differs from the address, as it does behind NAT
 * @param jvm a profile that replaces the cell's for this host's processes
 * @param cpus a CPU list as taskset takes it
 * @param java the path of the java program there
 */
public record HostSpec(
        String name,
        @Nullable String ssh,
        @Nullable PodSpec kubernetes,
        @Nullable String address,
        @Nullable String bind,
        @Nullable String jvm,
        @Nullable String cpus,
        @Nullable String java) {
    public static final HostSpec LOCAL = new HostSpec("local", null, null, null, null, null, null, null);

    public boolean isLocal() {
        return ssh == null && kubernetes == null;
    }

    /** For messages: the name, and where that is. */
    public String describe() {
        return ssh == null ? name : name + " (" + ssh + ")";
    }
}
