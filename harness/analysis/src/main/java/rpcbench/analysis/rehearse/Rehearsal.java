package rpcbench.analysis.rehearse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.rehearse.DelayEvent;
import rpcbench.model.rehearse.RehearseGoal;
import rpcbench.model.rehearse.StartEvent;
import rpcbench.model.service.ServiceCommand;

/**
 * One cell's rehearsal so far. An instance of a release serves its start, then the delays that are still to be tried, and then
 * its stop. If the start is bad, further instances look for its cures.
 */
public final class Rehearsal {
    /** The most seconds of calls that a first guess at the warming counts, since a backlog lasts longer than its cause. */
    private static final int LONGEST_GUESS_SECONDS = 30;

    private final Run run;
    private final int cell;
    private final RehearseGoal goal;
    private final ObjectiveCheck check;
    private final List<Start> starts;
    private final List<Stop> stops;
    private final List<Delay> delays;

    public Rehearsal(Run run, int cell) {
        this.run = run;
        this.cell = cell;
        goal = RehearseGoal.of(run.header().plan());
        check = new ObjectiveCheck(goal.objective());
        List<TrialRecord> trials = run.trials().stream()
                .filter(trial -> trial.cell() == cell
                        && trial.failure() == null
                        && !trial.extras().cutShort())
                .sorted(Comparator.comparingInt(TrialRecord::round))
                .toList();
        starts = trials.stream()
                .flatMap(trial -> Start.of(trial, check).stream())
                .toList();
        stops = trials.stream()
                .flatMap(trial -> Stop.of(trial, check, rate()).stream())
                .toList();
        delays = trials.stream().flatMap(trial -> Delay.of(trial).stream()).toList();
    }

    public Run run() {
        return run;
    }

    public int cell() {
        return cell;
    }

    public RehearseGoal goal() {
        return goal;
    }

    public ObjectiveCheck check() {
        return check;
    }

    public Settings settings() {
        return run.header().plan().cells().get(cell);
    }

    public ServiceCommand command() {
        return ServiceCommand.of(run.header().plan().targets(), settings()).orElseThrow();
    }

    public double rate() {
        return settings().get(Keys.RATE).orElseThrow();
    }

    /** How many callers make the warming calls. */
    public int warmingCallers() {
        return (int) Math.max(4, Math.min(20, rate() / 10));
    }

    /** Those of a release, and not those that try a cure. */
    public List<Start> starts() {
        return startsFor(StartEvent.Purpose.RELEASE);
    }

    public List<Start> allStarts() {
        return starts;
    }

    public List<Stop> stops() {
        return stops;
    }

    public List<Delay> delays() {
        return delays;
    }

    /** Why an instance could not be measured, such as that it exited by itself. */
    public Optional<String> failure() {
        return run.trials().stream()
                .filter(trial -> trial.cell() == cell)
                .flatMap(trial -> Stream.ofNullable(trial.failure()))
                .findFirst()
                .map(failure -> TrialRecord.Failure.headline(failure.message()));
    }

    public boolean startPasses() {
        return starts().stream().allMatch(start -> start.health().passes());
    }

    public boolean stopPasses() {
        return stops.stream().allMatch(Stop::passes);
    }

    public double meanFailedAtStart() {
        return starts().stream()
                .mapToLong(start -> start.health().failed())
                .average()
                .orElse(0);
    }

    public double meanLostAtStop() {
        return stops.stream().mapToLong(Stop::lost).average().orElse(0);
    }

    public WarmingSearch warming() {
        long calls = starts().stream().mapToLong(Start::callsUntilHealthy).max().orElse(0);
        return new WarmingSearch(
                2L * goal.warmCalls() + Math.min(calls, Math.round(LONGEST_GUESS_SECONDS * rate())),
                boundMillis(),
                startsFor(StartEvent.Purpose.WARMING));
    }

    public ColdRateSearch coldRate() {
        return new ColdRateSearch(rate(), startsFor(StartEvent.Purpose.LOWER_RATE));
    }

    public List<DelaySearch> dependencies() {

        return command().dependencies().stream()
                .map(dependency -> new DelaySearch(
                        dependency.name(),
                        boundMillis(),
                        delays.stream()
                                .filter(delay ->
                                        delay.event().setup().dependency().equals(dependency.name()))
                                .toList()))
                .toList();
    }

    /** How to load the next instance. Empty when the rehearsal is over. */
    public Optional<StartEvent.Setup> nextStart() {
        long neverHealthy =
                starts().stream().filter(start -> !start.health().stays()).count();
        // An instance that never meets the objective takes the whole limit, and tells nothing of its dependencies.
        boolean hopeless = neverHealthy > 1 || (neverHealthy == 1 && starts().size() == 1);
        if (hopeless
                ? stops.isEmpty()
                : stops.size() < goal.starts() || nextDelay().isPresent()) {
            return Optional.of(new StartEvent.Setup(StartEvent.Purpose.RELEASE, rate(), goal.warmCalls()));
        } else if (startPasses()) {
            return Optional.empty();
        }
        return warming()
                .next()
                .map(calls -> new StartEvent.Setup(StartEvent.Purpose.WARMING, rate(), calls))
                .or(() ->
                        coldRate().next().map(lower -> new StartEvent.Setup(StartEvent.Purpose.LOWER_RATE, lower, 0)));
    }

    /**
     * Whether a start that tries a cure need not go on. Where the release failed calls, slow ones do not end it at once, since a
     * cure for the failures alone is worth knowing.
     */
    public boolean cureHasFailed(CallTally soFar, double rate, StartHealth health) {
        int window = StartHealth.windowSlices(rate);
        boolean broken = health.holdsFrom() > 0
                && !check.holdsAmong(soFar, Math.max((double) soFar.calls(), rate * CallTimeline.secondsOf(window)));
        return (broken && (soFar.failed() > 0 || meanFailedAtStart() == 0)) || health.holdsFrom() > 4 * window;
    }

    /** The start of the instance that one launch has, if that has been measured. */
    public Optional<Start> startOf(int launch) {
        return starts.stream().filter(start -> start.trial().launch() == launch).findFirst();
    }

    /** Whether the instance is one of a release, and has neither been stopped nor been left broken by a delay. */
    public boolean isUsable(Start instance) {
        int launch = instance.trial().launch();
        return instance.setup().purpose() == StartEvent.Purpose.RELEASE
                && stops.stream().noneMatch(stop -> stop.trial().launch() == launch)
                && delays.stream().allMatch(delay -> delay.trial().launch() != launch || delay.recovered());
    }

    public Optional<DelayEvent.Setup> nextDelay() {
        return dependencies().stream().flatMap(search -> search.next().stream()).findFirst();
    }

    private double boundMillis() {
        return check.tightestMillis().orElse((double) settings().driverTimeout().toMillis());
    }

    private List<Start> startsFor(StartEvent.Purpose purpose) {
        return starts.stream()
                .filter(start -> start.setup().purpose() == purpose)
                .toList();
    }
}
