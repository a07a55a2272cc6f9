package rpcbench.cli.run;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import rpcbench.cli.hosts.Installation;
import rpcbench.cli.hosts.Pods;
import rpcbench.model.Role;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.plan.Timing;

/** A plan with its JVM profiles read: all that can be checked without a host. */
public record Setup(Plan plan, Map<String, String> profiles) {
    private static final Duration START = Duration.ofSeconds(3);
    private static final Map<Role, Duration> WARM_UP =
            Map.of(Role.PROVIDER, Duration.ofSeconds(9), Role.CONSUMER, Duration.ofSeconds(35));
    private static final Duration WARM_UP_EACH_CELL = Duration.ofSeconds(6);

    public static Setup read(Installation installation, String planName, List<String> overrides, @Nullable Path hosts) {
        Path file = installation.plan(planName);
        Plan plan = PlanReader.read(file, overrides, hosts);
        Map<String, String> profiles = new TreeMap<>();
        slots(plan).forEach(slot -> profiles.computeIfAbsent(slot.profile(), name -> installation.profile(name, file)));
        return new Setup(plan, profiles);
    }

    public Duration trialTime() {
        return plan.cells().stream()
                .map(cell -> Timing.of(plan, cell).expected())
                .reduce(Duration.ZERO, Duration::plus)
                .multipliedBy(plan.trialsPerCell());
    }

    /** A guess, from what starting and warming take on two cores. */
    public Duration warmupTime() {
        List<Slot> slots = slots(plan);
        Duration warming = plan.warmup() != null
                ? plan.warmup().multipliedBy(plan.cells().size())
                : slots.stream()
                        .map(slot -> requireNonNull(WARM_UP.get(slot.role())))
                        .reduce(WARM_UP_EACH_CELL.multipliedBy(plan.cells().size()), Duration::plus);
        return warming.plus(START.multipliedBy(slots.size())).multipliedBy(plan.forks());
    }

    /** Generous, since a pod that reaches its deadline ends the run. */
    public Pods pods() {
        return Pods.lasting(trialTime().plus(warmupTime()).multipliedBy(3).plusMinutes(15));
    }

    private static List<Slot> slots(Plan plan) {
        return plan.cells().stream()
                .flatMap(cell -> Slot.of(plan, cell).stream())
                .distinct()
                .toList();
    }
}
