package rpcbench.runner.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import rpcbench.model.Role;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.runner.processes.JvmSpec;

/** Guesses how long a plan will take, from what starting and warming take on two cores. */
public final class TimeEstimates {
    private static final Duration START = Duration.ofSeconds(2);
    private static final Map<Role, Duration> WARM_UP =
            Map.of(Role.PROVIDER, Duration.ofSeconds(6), Role.CONSUMER, Duration.ofSeconds(25));
    private static final Duration WARM_UP_EACH_CELL = Duration.ofSeconds(2);

    private TimeEstimates() {}

    /** Of all the trials of a plan with fixed rounds. */
    public static Duration trials(Plan plan) {
        return plan.cells().stream()
                .map(cell -> Timing.of(plan, cell).expected())
                .reduce(Duration.ZERO, Duration::plus)
                .multipliedBy(plan.trialsPerCell());
    }

    /** The word before an estimate that includes the warm-up. */
    public static String aboutOrUpTo(Plan plan) {
        return plan.warmup() == null && JvmSpec.all(plan).stream().anyMatch(spec -> spec.command() != null)
                ? "up to"
                : "about";
    }

    /** Of starting and warming the processes of one fork. A user's service may need seconds or minutes, so it counts with the cap. */
    public static Duration warmup(Plan plan) {
        List<JvmSpec> specs = JvmSpec.all(plan);
        Duration warming = plan.warmup() != null
                ? plan.warmup().multipliedBy(plan.cells().size())
                : specs.stream()
                        .map(spec ->
                                spec.command() == null ? requireNonNull(WARM_UP.get(spec.role())) : plan.warmupCap())
                        .reduce(WARM_UP_EACH_CELL.multipliedBy(plan.cells().size()), Duration::plus);
        return warming.plus(START.multipliedBy(specs.size()));
    }

    public static Duration total(Plan plan, Duration measuring) {
        return measuring.plus(warmup(plan).multipliedBy(plan.forks()));
    }

    public static String format(Duration time) {
        long seconds = time.toSeconds();
        if (seconds >= 3600) {
            return "%dh %02dm".formatted(seconds / 3600, seconds / 60 % 60);
        }
        return seconds < 60 ? seconds + "s" : "%dm %02ds".formatted(seconds / 60, seconds % 60);
    }
}
