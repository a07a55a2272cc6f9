package rpcbench.analysis.decide;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.ServiceCommand;

/** Which JVMs the cells of a plan share. Two with the same settings still differ a little in speed, whoever started them. */
public final class Jvms {
    /** The variance of the gap between two JVMs, which differ by about 2%. */
    public static final double BETWEEN_TWO = 0.02 * 0.02;

    private static final double VARIANCE = BETWEEN_TWO / 2;

    /** Rough times to start and warm one, which only weigh fresh JVMs against more rounds. */
    private static final double PROVIDER_SECONDS = 8;

    private static final double CONSUMER_SECONDS = 25;

    /** For each cell, a number that stands for its providers, its service or its consumers; -1 where it has no consumer. */
    private final int[] providers;

    private final int[] consumers;

    private final List<Boolean> started;
    private final double providerSeconds;

    /** A user's service may take minutes to start and warm, so for those the time is what the run has seen. */
    public static Jvms of(Run run) {
        Plan plan = run.header().plan();
        double ofAService = run.launches().stream()
                .filter(launch -> plan.cells().stream().allMatch(Settings::hasTarget)
                        && !launch.processes().isEmpty())
                .mapToDouble(launch -> Objects.requireNonNullElse(launch.startSeconds(), 0.0)
                        / launch.processes().size())
                .reduce(PROVIDER_SECONDS, Math::max);
        return new Jvms(
                plan.cells(),
                cell -> !cell.hasTarget()
                        || ServiceCommand.of(plan.targets(), cell).isPresent(),
                ofAService);
    }

    /** The predicate says whether rpcbench starts the process that serves a cell. */
    Jvms(List<Settings> cells, Predicate<Settings> isStarted, double providerSeconds) {
        this.providerSeconds = providerSeconds;
        Map<Settings, Integer> numbers = new HashMap<>();
        started = cells.stream().map(isStarted::test).toList();
        providers = cells.stream()
                .mapToInt(cell -> number(numbers, cell, Key.Scope.PROVIDER))
                .toArray();
        consumers = cells.stream()
                .mapToInt(cell -> cell.viaConsumer() ? number(numbers, cell, Key.Scope.CONSUMER) : -1)
                .toArray();
    }

    /** The variance that the JVMs add to the difference between two cells. A JVM that both use adds none. */
    public double between(int a, int b) {
        return between(providers, a, b) + between(consumers, a, b);
    }

    /** The variance that the JVMs add to one cell's own figure. */
    public double of(int cell) {
        return consumers[cell] < 0 ? VARIANCE : 2 * VARIANCE;
    }

    /** 0 if these cells have no process that rpcbench can start again. */
    public double secondsToStart(Collection<Integer> cells) {
        return providerSeconds * count(cells.stream().filter(started::get).map(cell -> providers[cell]))
                + CONSUMER_SECONDS * count(cells.stream().map(cell -> consumers[cell]));
    }

    private static double count(Stream<Integer> numbers) {
        return (double) numbers.filter(number -> number >= 0).distinct().count();
    }

    private static double between(int[] numbers, int a, int b) {
        return numbers[a] == numbers[b] ? 0 : numbers[a] < 0 || numbers[b] < 0 ? VARIANCE : 2 * VARIANCE;
    }

    private static int number(Map<Settings, Integer> numbers, Settings cell, Key.Scope scope) {
        return numbers.computeIfAbsent(cell.only(key -> key.scope() == scope), first -> numbers.size());
    }
}
