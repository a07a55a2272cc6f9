package rpcbench.model.watch;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/**
 * Where to look at a service.
 *
 * @param pid its process on the watching host; the processes below that one are included
 * @param metrics the URL of its Prometheus endpoint
 */
public record WatchSpec(@Nullable Long pid, @Nullable String metrics) {
    /** Empty if the target has neither key. */
    public static Optional<WatchSpec> of(Target target) {
        return parse(
                target.find(TargetKey.PID).orElse(null),
                target.find(TargetKey.METRICS).orElse(null));
    }

    /** From what a user typed. Empty if both are absent. */
    public static Optional<WatchSpec> parse(@Nullable String pid, @Nullable String metrics) {
        if (pid != null && !pid.strip().matches("[1-9]\\d{0,8}")) {
            throw new BadInputException("pid: " + Words.quote(pid) + " is not the id of one process");
        }
        // The URL is stored with the run, so it may hold nothing that could be a credential.
        if (metrics != null && !metrics.strip().matches("(?i)https?://[^\\s/?#@]+(/[^\\s?#]*)?")) {
            throw new BadInputException(
                    "metrics: give a URL such as http://127.0.0.1:8080/actuator/prometheus, with no user name and no query");
        }
        return pid == null && metrics == null
                ? Optional.empty()
                : Optional.of(new WatchSpec(
                        pid == null ? null : Long.valueOf(pid.strip()), metrics == null ? null : metrics.strip()));
    }
}
