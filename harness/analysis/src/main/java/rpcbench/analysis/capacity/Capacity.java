package rpcbench.analysis.capacity;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.findings.Findings;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;

/**
 * What the search of one cell found.
 *
 * @param steps in order, without the warm-up and the waits
 * @param settings the cell's own, without a step's rate and connections
 * @param found the step that held the result; absent if no rate met the objective, or the search is not over
 * @param above the lowest step that did not
 * @param limits what held the cell down there
 * @param floors why the true capacity may be higher
 * @param outages the steps that were repeated because the service stopped answering
 * @param stalls those that the search met
 * @param endedByStalls whether they are why no rate was held
 * @param beganCold whether the service was still getting faster when the search began
 * @param gaveUp whether the search ended because the service did not answer in time again
 * @param safeRate the search that follows this one, if the run asks for it and a capacity was found
 */
public record Capacity(
        int cell,
        Settings settings,
        List<Step> steps,
        boolean finished,
        @Nullable Step found,
        @Nullable Step above,
        List<Finding> limits,
        List<String> floors,
        List<StepResult> outages,
        Optional<Stalls> stalls,
        boolean endedByStalls,
        boolean beganCold,
        boolean gaveUp,
        Optional<SafeRate> safeRate) {
    private static final Set<FindingId> WAITING =
            Set.of(FindingId.PROVIDER_WORKERS, FindingId.PROVIDER_LOCK, FindingId.PROVIDER_WAITS);

    /** One step, with all that was measured in it. */
    public record Step(StepResult result, Evidence evidence) {
        boolean hasThreadDumps() {
            return evidence.service()
                    .filter(service -> service.threadDumps() > 0)
                    .isPresent();
        }
    }

    public static Capacity of(Run run, int cell) {
        CapacityGoal goal = CapacityGoal.of(run.header().plan());
        Settings settings = run.header().plan().cells().get(cell);
        IdentityHashMap<StepResult, Step> byResult = new IdentityHashMap<>();
        List<StepResult> results = new ArrayList<>();
        for (TrialRecord trial : trials(run, cell)) {
            StepResult result = StepResult.of(goal.objective(), settings, trial);
            results.add(result);
            byResult.put(
                    result, new Step(result, new Evidence(run, result.step().applyTo(settings), List.of(trial))));
        }
        Function<StepResult, Step> stepOf = result -> requireNonNull(byResult.get(result));
        SearchHistory history = new SearchHistory(goal, settings, results);
        CapacitySearch search = history.capacitySearch();
        Step found = history.found().map(stepOf).orElse(null);
        Step above = search.lowestMiss().map(stepOf).orElse(null);
        // Just past the objective nothing need be full yet, so the steps at higher rates are looked at too.
        // One with thread dumps comes first, since it shows the most.
        List<Finding> limits = search.results().stream()
                .filter(result -> above != null
                        && result.step().rate() != null
                        && !result.isMet()
                        && result.rate() >= above.result().rate())
                .sorted(Comparator.comparing(
                                (StepResult result) -> !stepOf.apply(result).hasThreadDumps())
                        .thenComparingDouble(StepResult::rate))
                .map(result -> limits(stepOf.apply(result), search))
                .filter(findings -> !findings.isEmpty())
                .findFirst()
                .orElse(List.of());
        return new Capacity(
                cell,
                settings,
                results.stream()
                        .filter(result -> result.step().phase() != CapacityGoal.Phase.WAIT
                                && result.step().phase() != CapacityGoal.Phase.WARM)
                        .map(stepOf)
                        .toList(),
                history.next().isEmpty(),
                found,
                above,
                limits,
                found == null ? List.of() : floors(found.evidence(), limits),
                history.outages(),
                history.stalls(),
                history.endedByStalls(),
                history.beganCold(),
                history.gaveUp(),
                SafeRate.of(run, cell, history));
    }

    /** The same as that of {@link #of}, without the work of finding what limits the cell. */
    public static Optional<SafeRate> safeRate(Run run, int cell) {
        return SafeRate.of(run, cell, SearchHistory.of(run, cell));
    }

    /** The steps that ran to their end, in order. */
    static List<TrialRecord> trials(Run run, int cell) {
        return wholeTrials(run, cell).stream()
                .filter(trial -> trial.extras().get(CapacityGoal.Step.FIELD).isPresent())
                .toList();
    }

    static List<TrialRecord> wholeTrials(Run run, int cell) {
        return run.trials().stream()
                .filter(trial -> trial.cell() == cell
                        && trial.failure() == null
                        && !trial.extras().cutShort())
                .sorted(Comparator.comparingInt(TrialRecord::round))
                .toList();
    }

    /** 0 if none was found. */
    public double rate() {
        return found == null ? 0 : found.result().rate();
    }

    /** How long the rate was held; zero if none was found. */
    public Duration heldFor() {
        return found == null ? Duration.ZERO : found.result().step().window();
    }

    /** The limit, if it lay in something that the service waits for, such as its database. */
    public Optional<Finding> dependency() {
        return limits.stream()
                .filter(finding -> finding.id() == FindingId.PROVIDER_WAITS)
                .findFirst();
    }

    /** Whether a resumed run would have nothing more to measure for this cell. */
    public boolean isOver() {
        return finished && safeRate.flatMap(SafeRate::nextBurst).isEmpty();
    }

    /** The rate to size on: the safe rate if the run looks for one, and otherwise the capacity. It is 0 if that was not found. */
    public double dependableRate() {
        return found == null
                        || CapacityGoal.of(found.evidence().run().header().plan())
                                        .survive()
                                == null
                ? rate()
                : safeRate.flatMap(SafeRate::rate).orElse(0.0);
    }

    /** Whether the search found a rate, or showed that there is none. */
    public boolean hasResult() {
        return found != null || (finished && !gaveUp);
    }

    /** How many carried that rate: the cell's providers, or the addresses of its target. */
    public long machines() {
        return !settings.hasTarget() || found == null
                ? Math.max(1, settings.providers())
                : found.evidence().traffic().details().stream()
                        .flatMap(detail -> detail.addresses().keySet().stream())
                        .distinct()
                        .count();
    }

    /** The step whose figures stand for the cell: the one that held, or else the mildest that failed. */
    public Optional<Step> shown() {
        return Stream.of(found, above, steps.isEmpty() ? null : steps.get(0))
                .filter(step -> step != null && finished)
                .findFirst();
    }

    /** Of the cells that hold the rate, the one with the fewest providers, then threads, then connections. */
    public static Optional<Capacity> smallestHolding(double rate, List<Capacity> cells) {
        return cells.stream()
                .filter(cell -> cell.dependableRate() >= rate)
                .min(Comparator.comparingInt((Capacity cell) -> cell.settings.providers())
                        .thenComparingInt(cell -> cell.own(Keys.WORKERS) + Math.max(1, cell.own(Keys.SELECTORS)))
                        .thenComparingInt(cell -> cell.own(Keys.POOL_SIZE) + cell.own(Keys.CONNECTIONS))
                        .thenComparingInt(cell -> cell.own(Keys.CONSUMERS) * cell.own(Keys.CONSUMER_THREADS))
                        .thenComparingDouble(cell -> -cell.dependableRate()));
    }

    private int own(Key<Integer> key) {
        return settings.has(key) ? settings.get(key) : 0;
    }

    /** In overload requests always wait for the generator's connections. That is a limit only if nothing else is. */
    private static List<Finding> limits(Step step, CapacitySearch search) {
        List<Finding> all = Findings.of(step.evidence(), List.of()).stream()
                .filter(finding -> finding.id() != FindingId.PAST_KNEE
                        && (finding.id().kind() == FindingId.Kind.LIMIT
                                || finding.id() == FindingId.PORTS
                                || finding.id() == FindingId.OPEN_FILES))
                .toList();
        List<Finding> others = all.stream()
                .filter(finding -> !Findings.blamesGeneratorsConnections(finding))
                .toList();
        return search.hasEnoughConnections()
                        || others.stream().anyMatch(finding -> finding.id() != FindingId.SHARED_CPU)
                ? others
                : all;
    }

    private static List<String> floors(Evidence cell, List<Finding> limits) {
        List<String> floors = new ArrayList<>();
        if (limits.stream().anyMatch(finding -> finding.id() == FindingId.GENERATOR_CPU)) {
            floors.add("the generator gave out first");
        } else if (limits.stream().anyMatch(Findings::blamesGeneratorsConnections)) {
            floors.add("the generator may have had too few connections");
        }
        if (limits.stream().anyMatch(finding -> finding.id() == FindingId.CONSUMER_CPU)) {
            floors.add("the consumer gave out first");
        }
        Set<FindingId> ids = limits.stream().map(Finding::id).collect(Collectors.toSet());
        // Cores of its own would not help a service whose threads wait.
        boolean lackedCpu = ids.contains(FindingId.PROVIDER_CPU)
                || (ids.contains(FindingId.SHARED_CPU) && Collections.disjoint(ids, WAITING));
        if (lackedCpu && cell.loadSharesCoresWithService()) {
            floors.add("the generator shared cores with the " + (cell.settings().hasTarget() ? "target" : "provider"));
        }
        return floors;
    }
}
