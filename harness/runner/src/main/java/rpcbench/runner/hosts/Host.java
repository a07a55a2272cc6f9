package rpcbench.runner.hosts;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.model.plan.HostSpec;

/** One kind of host: a way to run a command there with its standard input and output attached. */
interface Host {
    /** Asks for the host ahead of {@link #create}, which reports a refusal. */
    default void request() {}

    /** Makes the host exist, blocking until it does. */
    default void create() {}

    /** The local command that runs the given words there, each as text. */
    List<String> command(List<String> words);

    /** What other hosts reach it by, unless the plan says otherwise. */
    String address();

    /** Where jars are kept there, as a shell expression; empty if it sees this machine's files. */
    Optional<String> cache();

    default @Nullable String node() {
        return null;
    }

    /** What the host's own manager says of its loss, if anything. */
    default String explainLoss() {
        return "";
    }

    /** Removes what {@link #create} made. */
    default void destroy() {}

    static Host of(HostSpec spec, Pods pods) {
        if (spec.kubernetes() != null) {
            return new PodHost(spec, spec.kubernetes(), pods);
        }
        return spec.ssh() == null ? new LocalHost() : new SshHost(spec.ssh());
    }
}
