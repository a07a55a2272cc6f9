package rpcbench.report.rank;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.ProvenLead;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.CellLabels;
import rpcbench.report.Answer;
import rpcbench.report.CellSnippets;
import rpcbench.report.Glossary;
import rpcbench.report.Headline;
import rpcbench.report.Text;

/** One recommendation, in words. */
record Choice(Analysis analysis, Recommendation recommendation) {
    CellResult cell() {
        return cell(recommendation.cell());
    }

    /** Spells out the names in a question that say little by themselves: a payload size, a workload, and a started target. */
    String question() {
        String payload = cell().settings().text(Keys.PAYLOAD);
        String workload = cell().settings().text(Keys.WORKLOAD);
        String kind = cell().settings().get(Keys.WORKLOAD).mayBlock() ? "blocks" : "computes";
        String question = recommendation
                .question()
                .replaceFirst("(?<= )" + payload + "(?=[ ,?])", payload + " payloads")
                .replace(
                        ", at " + workload + "?",
                        workload.equals("none")
                                ? ", with no work?"
                                : ", for work that " + kind + " (" + workload + ")?");
        return CellSnippets.command(cell()).isPresent()
                ? question.replaceFirst("^Which target", "Which way to start the service")
                : question;
    }

    String name() {
        return name(recommendation.cell());
    }

    String figure() {
        return figure(recommendation.cell());
    }

    String loss() {
        Double loss = recommendation.maxLoss();
        return loss == null ? "not known" : loss <= 0 ? "0%" : loss >= 1 ? "over 100%" : Text.atMost(loss);
    }

    List<String> equalNames() {
        return recommendation.asGood().stream().map(this::name).toList();
    }

    /** @param pasted the snippets that earlier headlines showed; this adds its own, and leaves them out if none is new */
    Headline headline(Set<String> pasted) {
        Map<String, String> snippets = snippetsAmongRivals(cell());
        bestStock()
                .ifPresent(rival -> CellSnippets.of(cell(rival), varying()).entrySet().stream()
                        .limit(1)
                        .forEach(snippet -> snippets.put(
                                snippet.getKey() + ", to use " + name(rival) + " instead", snippet.getValue())));
        boolean repeated = !snippets.isEmpty() && !pasted.addAll(snippets.values());
        List<String> details = new ArrayList<>(List.of(
                (bound() + " " + equalsAndReason()).strip(),
                settling(),
                forWorkThatBlocks()
                        .map(rival -> "It runs handlers on its I/O threads. If yours may block, even now and then, use "
                                + name(rival) + ".")
                        .orElse(""),
                otherRivals(),
                Objects.requireNonNullElse(recommendation.caveat(), "")));
        details.addAll(new SettingEffects(analysis, recommendation).sentences());
        recommendation.gaps().forEach(gap -> details.add(gap(gap)));
        details.add(Stream.of(
                        description(),
                        repeated ? "Its settings are the same as above." : "",
                        bestStock()
                                .map(rival -> "The best server that a library ships is " + name(rival) + ".")
                                .orElse(""))
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(" ")));
        details.add(cell().findings(FindingId.Kind.LIMIT).isEmpty() ? "" : Answer.limit(cell()));
        return new Headline(question(), statement(), details, List.of(), repeated ? Map.of() : snippets);
    }

    /** What to do about a recommendation that is not settled, or empty. */
    static String howToSettle(Recommendation recommendation) {
        Long seconds = recommendation.budgetToSettleSeconds();
        Integer rounds = recommendation.roundsToSettle();
        String verb = recommendation.maxLoss() == null ? "give a first bound" : "settle it";
        if (seconds != null) {
            String budget = seconds < 120 ? seconds + "s" : (seconds + 59) / 60 + "m";
            return "A budget of about %s would %s: run again with --resume and --set budget=%1$s."
                    .formatted(budget, verb);
        }
        return rounds == null
                ? ""
                : "About %s would %s: run again with --resume and --set rounds=%d."
                        .formatted(Units.plural(rounds, "round"), verb, rounds);
    }

    Map<String, String> snippetsAmongRivals(CellResult rival) {
        return CellSnippets.of(rival, varying());
    }

    private String statement() {
        String warning = WorstCondition.of(analysis, cell())
                .map(worst -> worst.clause(cell()))
                .orElse(forWorkThatBlocks().isPresent() ? ", but never for work that blocks" : "");
        return (isSettled() ? "Use " : "The best choice so far is ") + name() + warning + ". "
                + (recommendation.byLatency() ? "Its p99 is " : "It carries ") + figure() + leadOrTie() + ".";
    }

    /** A ratio is stated only where it is larger than a loss that does not matter. */
    private String leadOrTie() {
        Recommendation.Lead lead = recommendation.lead();
        if (lead != null && isAheadOf(lead.over())) {
            return (recommendation.byLatency() ? "; that of %2$s is %1$s as high (%3$s)" : ", %s as many as %s (%s)")
                    .formatted(Text.times(lead.ratio()), name(lead.over()), Units.figure(value(lead.over())));
        }
        double within = analysis.run().header().plan().decision().within();
        Double loss = recommendation.maxLoss();
        List<String> tied = recommendation.rivals().stream()
                .filter(rival -> rival != recommendation.cell() && cell(rival).isClean())
                .filter(rival -> loss != null && loss <= 2 * within && Math.abs(advantage(rival) - 1) <= within)
                .map(this::nameAndValue)
                .toList();
        if (tied.isEmpty()) {
            return "";
        }
        return ", a tie with " + (tied.size() > 2 ? tied.size() + " other setups" : Text.allOf(tied));
    }

    /** The library's default is taken from a tie even if its own bound is a little wider than that of an equal. */
    private boolean isSettled() {
        return recommendation.decided() || !recommendation.asGood().isEmpty();
    }

    private boolean isAheadOf(int rival) {
        return ProvenLead.exists(analysis, cell(), cell(rival), recommendation.byLatency());
    }

    private String bound() {
        Double loss = recommendation.maxLoss();
        if (!recommendation.doubts().isEmpty()) {
            return recommendation.doubts().stream()
                    .map(Doubt::evidence)
                    .collect(Collectors.joining("; ", "This is undecided, because ", "."));
        } else if (loss == null) {
            return "There were too few rounds to say how far behind the best it may be.";
        } else if (loss <= 0) {
            return "It is the best, with 95% confidence.";
        }
        return isSettled()
                ? "It is at most " + loss() + " behind the true best, with 95% confidence."
                : "This is not settled: it may be " + (loss >= 1 ? "far" : "up to " + loss())
                        + " behind the true best, and the aim is " + within() + ".";
    }

    private String equalsAndReason() {
        List<String> equals =
                recommendation.asGood().stream().map(this::nameAndValue).toList();
        String reason = recommendation.reason();
        return ((equals.isEmpty() ? "" : "As good, to within " + within() + ": " + Text.allOf(equals) + ".")
                        + (reason == null ? "" : " " + name() + " is preferred because " + reason + "."))
                .strip();
    }

    private String settling() {
        if (isSettled()) {
            return "";
        }
        List<String> open = recommendation.rivals().stream()
                .filter(rival -> isOther(rival)
                        && !recommendation.worse().contains(rival)
                        && cell(rival).isClean())
                .map(this::nameAndValue)
                .toList();
        return ((open.isEmpty() ? "" : "Not ruled out: " + Text.allOf(open) + ". ") + howToSettle(recommendation))
                .strip();
    }

    /** Its lead over the rest, each server, client and serialisation at its best settings. */
    private String otherRivals() {
        Recommendation.Lead lead = recommendation.lead();
        Set<Settings> seen = new HashSet<>();
        boolean oneModel =
                recommendation.rivals().stream().map(this::model).distinct().count() == 1;
        List<String> leads = recommendation.rivals().stream()
                .filter(rival -> cell(rival).isClean() && (oneModel || seen.add(model(rival))))
                .filter(rival -> isOther(rival) && (lead == null || rival != lead.over()) && advantage(rival) > 1)
                .filter(this::isAheadOf)
                .map(rival -> Text.times(advantage(rival)) + " over " + nameAndValue(rival))
                .toList();
        return leads.isEmpty() ? "" : "Its lead is " + Text.allOf(leads) + ".";
    }

    private String gap(Recommendation.SettingGap gap) {
        Key<?> key = Keys.named(gap.key());
        return "The gap to %s is the %s's, not %s's: with nothing else changed, %3$s had %s with %s and %s with %s."
                .formatted(
                        name(gap.slow()),
                        key.equals(Keys.SERIALIZATION) ? "serialisation" : gap.key() + " setting",
                        gap.server(),
                        figure(gap.slow()),
                        cell(gap.slow()).settings().text(key),
                        figure(gap.fast()),
                        cell(gap.fast()).settings().text(key));
    }

    /** What the chosen server or client is, for a reader who does not know its name. */
    private String description() {
        return Stream.of(Keys.SERVER, Keys.CLIENT)
                .filter(key -> varying().contains(key) && cell().settings().has(key))
                .map(key -> cell().settings().text(key))
                .flatMap(value ->
                        Glossary.meaningOfValue(value).map(meaning -> "About " + value + ": " + meaning).stream())
                .collect(Collectors.joining(" "));
    }

    /** The best rival with workers, where the choice has none and was not measured with a handler that blocks. */
    private Optional<Integer> forWorkThatBlocks() {
        Settings chosen = cell().settings();
        return recommendation.rivals().stream()
                .filter(rival -> !chosen.hasWorkers()
                        && !chosen.get(Keys.WORKLOAD).mayBlock()
                        && cell(rival).isClean()
                        && cell(rival).settings().hasWorkers())
                .findFirst();
    }

    /** Only where the choice is a server that no library ships. */
    private Optional<Integer> bestStock() {
        return recommendation.rivals().stream()
                .filter(rival -> !cell().settings().get(Keys.SERVER).isStock()
                        && cell(rival).isClean()
                        && cell(rival).settings().get(Keys.SERVER).isStock())
                .findFirst();
    }

    private boolean isOther(int rival) {
        return rival != recommendation.cell() && !recommendation.asGood().contains(rival);
    }

    private Settings model(int rival) {
        return cell(rival)
                .settings()
                .only(Set.<Key<?>>of(Keys.SERVER, Keys.CLIENT, Keys.TARGET, Keys.SERIALIZATION)::contains);
    }

    /** How many times better the choice's figure is than a rival's. */
    private double advantage(int rival) {
        double ratio = value(recommendation.cell()) / value(rival);
        return !Double.isFinite(ratio) || ratio == 0 ? Double.NaN : recommendation.byLatency() ? 1 / ratio : ratio;
    }

    private double value(int index) {
        return Text.rankedValue(cell(index), recommendation.byLatency());
    }

    private String figure(int index) {
        return Units.figure(value(index)) + (recommendation.byLatency() ? " ms" : " calls/s");
    }

    private String nameAndValue(int index) {
        return name(index) + " (" + Units.figure(value(index)) + ")";
    }

    /** Only the settings in which the rivals differ, since the question names the rest. */
    private String name(int index) {
        List<Key<?>> varying = varying();
        // Beside other servers, a figure for Dubbo is as much that of its serialisation.
        String name = CellLabels.of(
                cell(index)
                        .settings()
                        .only(key -> varying.contains(key)
                                || (key.equals(Keys.SERIALIZATION) && varying.contains(Keys.SERVER))),
                true);
        return name.isEmpty() ? cell(index).label() : name;
    }

    private List<Key<?>> varying() {
        return new CellLabels(recommendation.rivals().stream()
                        .map(rival -> cell(rival).settings())
                        .toList())
                .varying();
    }

    private String within() {
        return Units.formatShare(analysis.run().header().plan().decision().within());
    }

    private CellResult cell(int index) {
        return analysis.cells().get(index);
    }
}
