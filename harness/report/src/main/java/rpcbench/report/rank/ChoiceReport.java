package rpcbench.report.rank;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import rpcbench.analysis.Analysis;
import rpcbench.core.Units;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** The run's recommendations: a headline for each of the first few, or one for the setting that the plan compares. */
final class ChoiceReport implements StudyReport {
    private static final int MAX_HEADLINES = 4;

    private final Analysis analysis;
    private final boolean followsMaps;
    private final List<Choice> choices;
    private final List<EffectHeadline> effects;

    /** @param followsMaps whether maps open the report. Many questions are then left to the table */
    ChoiceReport(Analysis analysis, boolean followsMaps) {
        this.followsMaps = followsMaps;
        this.analysis = analysis;
        choices = analysis.recommendations().stream()
                .map(each -> new Choice(analysis, each))
                .toList();
        effects = EffectHeadline.of(analysis);
    }

    @Override
    public List<Headline> headlines() {
        if (followsMaps && choices.size() > MAX_HEADLINES) {
            return List.of();
        } else if (!effects.isEmpty()) {
            return effects.stream().map(EffectHeadline::headline).toList();
        }
        Set<String> pasted = new HashSet<>();
        return choices.stream()
                .limit(MAX_HEADLINES)
                .map(choice -> choice.headline(pasted))
                .toList();
    }

    /** Only where the headlines do not give every choice. */
    @Override
    public List<Section> sections() {
        return List.of(Section.of(Table.of(
                "The choice for each question",
                "\"Can lose\" is the most that the choice is behind the true best, with 95% confidence. A question is settled when that is at most "
                        + Units.formatShare(
                                analysis.run().header().plan().decision().within()) + ".",
                effects.isEmpty() && choices.size() <= MAX_HEADLINES ? List.<Choice>of() : choices,
                List.of(
                        text("question", Choice::question),
                        text("choose", Choice::name),
                        number("its figure", Choice::figure),
                        number("can lose", Choice::loss),
                        text("settled", choice -> choice.recommendation().decided() ? "yes" : "no"),
                        text("as good", choice -> String.join(", ", choice.equalNames())),
                        text(
                                "preferred because",
                                choice -> Objects.requireNonNullElse(
                                        choice.recommendation().reason(), ""))))));
    }

    /** Says whether the rivals took short turns or whole windows. */
    @Override
    public List<String> cautions() {
        List<Choice> inTurns = choices.stream()
                .filter(choice -> choice.cell().sliceMs() != null)
                .toList();
        String windows = "in whole windows, one cell at a time, in a shuffled order.";
        if (inTurns.isEmpty()) {
            return choices.isEmpty() ? List.of() : List.of("The rivals were measured " + windows);
        }
        String turns =
                "Throughput was measured in short turns of %s ms, so all rivals met the same changes in the machine's speed. Latency comes from whole windows."
                        .formatted(Text.anyOf(inTurns.stream()
                                .map(choice -> requireNonNull(choice.cell().sliceMs()))
                                .sorted()
                                .map(Text::whole)
                                .distinct()
                                .toList()));
        List<String> others = choices.stream()
                .filter(choice -> choice.cell().sliceMs() == null)
                .map(choice -> "\"" + choice.question() + "\"")
                .toList();
        return List.of(
                others.isEmpty()
                        ? turns
                        : turns + " For " + Text.allOf(others) + " everything was measured " + windows);
    }
}
