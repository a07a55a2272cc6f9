package rpcbench.report.tune;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.tune.Limit;
import rpcbench.analysis.tune.Outcome;
import rpcbench.analysis.tune.StageResult;
import rpcbench.analysis.tune.StageText;
import rpcbench.analysis.tune.Tuning;
import rpcbench.core.Units;
import rpcbench.model.Objective;
import rpcbench.model.tune.Stage;
import rpcbench.model.tune.TuneGoal;
import rpcbench.report.Text;

/** The answer of a search for settings, in sentences. */
record TuneText(Tuning tuning) {
    /** What the user should do. */
    enum Advice {
        CHANGE,
        KEEP,
        /** Keep today's settings for now: the search could not settle whether a change gains. */
        UNDECIDED,
        /** Today's settings could not be measured. */
        FAILED
    }

    Advice advice() {
        if (tuning.confirmedGain().isPresent()) {
            return Advice.CHANGE;
        } else if (tuning.today()
                .filter(today -> today.outcome() == Outcome.FAILED)
                .isPresent()) {
            return Advice.FAILED;
        }
        return whyUndecided().isPresent() ? Advice.UNDECIDED : Advice.KEEP;
    }

    String statement() {
        return switch (advice()) {
            case CHANGE -> change(tuning.confirmedGain().orElseThrow());
            case FAILED ->
                "Nothing was tried, because today's command failed: "
                        + tuning.today().orElseThrow().reason() + ".";
            case UNDECIDED -> "Keep what you have for now: " + whyUndecided().orElseThrow() + ".";
            case KEEP ->
                "Keep what you have: "
                        + (tuning.results().size() == 1
                                ? "no larger pool or heap would lift its limit."
                                : "no change that was tried is shown to gain.");
        };
    }

    /** For a search without a confirmed gain. Empty if it gives reason to think that today's settings are good. */
    private Optional<String> whyUndecided() {
        if (!tuning.isComplete()) {
            return Optional.of("the search was stopped before it had confirmed a gain");
        } else if (!tuning.untried().isEmpty()) {
            return Optional.of("the budget ended before a gain was found");
        } else if (tuning.confirmation()
                .filter(result -> result.outcome() == Outcome.UNDECIDED)
                .isPresent()) {
            return Optional.of("the gain that the search found could not be confirmed");
        } else if (tuning.results().size() == 1) {
            return Optional.of("nothing was tried, since the diagnosis names no setting that tune can change")
                    .filter(why -> tuning.results()
                            .get(0)
                            .limit()
                            .filter(Limit::isBeyondSettings)
                            .isEmpty());
        }
        return tuning.results().stream()
                .filter(result -> result.outcome() == Outcome.NOT_APPLIED || result.outcome() == Outcome.NOT_READ)
                .findFirst()
                .map(result ->
                        TuneGoal.label(result.change()) + " did not take effect, so what it would gain is not known");
    }

    List<String> details() {
        List<String> details = new ArrayList<>();
        Optional<StageResult> gain = tuning.confirmedGain();
        if (gain.isPresent()) {
            details.addAll(connectionCautions(gain.get()));
            details.add(
                    "The gain was measured after the search, against today's settings, on fresh processes of both.");
            details.add(steps());
        } else if (tuning.hasMeasuredToday()) {
            details.add("Today's " + figure() + " is "
                    + rate(tuning.today().orElseThrow().candidate()) + ".");
            tuning.confirmation()
                    .filter(result -> result.outcome() != Outcome.PENDING)
                    .ifPresent(result -> details.add("On fresh processes, " + StageText.describe(result) + "."));
        }
        details.addAll(notKept());
        details.add(untried());
        limit().ifPresent(limit -> details.add("What limits the service now? " + limit));
        if (gain.isEmpty() && tuning.isComplete() && tuning.goal().choices().isEmpty()) {
            details.add("To try a setting of your own, give --try NAME=A,B,C, with {{NAME}} in the command.");
        }
        if (gain.isPresent() && tuning.goal().objective() != null) {
            details.add("These searches are short. Before you size production, run capacity on the new command.");
        }
        return details;
    }

    /** Under the settings that are advised. */
    Optional<String> limit() {
        return tuning.confirmedGain()
                .or(tuning::today)
                .flatMap(StageResult::limit)
                .map(Limit::sentence)
                .filter(sentence -> !sentence.isEmpty());
    }

    String figure() {
        Objective objective = tuning.goal().objective();
        return objective == null ? "throughput" : "capacity under " + objective;
    }

    private String change(StageResult confirmed) {
        String set = "Set "
                + Text.allOf(new TreeMap<>(confirmed.settings())
                        .entrySet().stream()
                                .map(setting -> TuneGoal.label(Map.ofEntries(setting)))
                                .toList());
        return confirmed.ratio() == null
                ? "%s: the %s is then %s, where today no rate meets that."
                        .formatted(set, figure(), rate(confirmed.candidate()))
                : "%s: the %s goes from %s to %s, a gain of %s (%s)."
                        .formatted(
                                set,
                                figure(),
                                Units.figure(confirmed.reference().rate()),
                                rate(confirmed.candidate()),
                                StageText.gain(confirmed.ratio()),
                                StageText.range(confirmed.interval()));
    }

    /** The search ran one or two instances, and production may run many. */
    private List<String> connectionCautions(StageResult confirmed) {
        return new TreeMap<>(confirmed.settings())
                .entrySet().stream()
                        .filter(setting -> tuning.results().stream()
                                .flatMap(result -> result.limit().stream())
                                .anyMatch(limit -> limit.isConnectionPool(setting.getKey())))
                        .map(setting -> "Each instance may then open " + setting.getValue()
                                + " connections. Check that the database or cache takes them from all your instances together: by default,"
                                + " PostgreSQL takes 100 and MySQL 151.")
                        .distinct()
                        .toList();
    }

    /** With one change, the statement has its gain already. */
    private String steps() {
        return tuning.kept().size() == 1
                ? ""
                : tuning.kept().stream()
                        .map(StageText::describe)
                        .collect(Collectors.joining(", then ", "In the search, ", "."));
    }

    /** The last word on each change that was not kept. Those that only gained nothing share one sentence. */
    private List<String> notKept() {
        Map<Map<String, String>, StageResult> last = new LinkedHashMap<>();
        tuning.results().stream()
                .filter(result -> Set.of(Stage.Kind.TRY, Stage.Kind.REPEAT)
                        .contains(result.stage().kind()))
                .forEach(result -> last.put(result.change(), result));
        last.values().removeIf(result -> tuning.kept().contains(result) || result.outcome() == Outcome.PENDING);
        List<String> without = last.values().stream()
                .filter(result -> result.outcome() == Outcome.NO_GAIN)
                .map(result -> TuneGoal.label(result.change()))
                .toList();
        return Stream.concat(
                        Stream.of(without.isEmpty() ? "" : "What did not matter: " + Text.allOf(without) + "."),
                        last.values().stream()
                                .filter(result -> result.outcome() != Outcome.NO_GAIN)
                                .map(result -> StageText.describe(result)
                                        + (result.outcome() == Outcome.GAIN ? ", but that was not shown again." : ".")))
                .toList();
    }

    private String untried() {
        List<String> changes = tuning.untried().stream().map(TuneGoal::label).toList();
        return changes.isEmpty() || !tuning.isComplete()
                ? ""
                : "The budget left no time for " + Text.allOf(changes)
                        + ". To go on: run --resume on this run's folder, with --set budget="
                        + 3 * (tuning.goal().budget().toMinutes() + 1) + "m.";
    }

    private static String rate(Stage.Side side) {
        return Units.figure(side.rate()) + " calls/s";
    }
}
