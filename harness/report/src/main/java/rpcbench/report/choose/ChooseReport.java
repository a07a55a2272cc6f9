package rpcbench.report.choose;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.analysis.choose.ChooseAnalysis;
import rpcbench.analysis.rank.ConditionMap;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.RequestCounts;
import rpcbench.model.Run;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Headline;
import rpcbench.report.HostsReport;
import rpcbench.report.Section;
import rpcbench.report.Snippets;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;
import rpcbench.report.Text;
import rpcbench.report.rank.MapAnswer;
import rpcbench.report.rank.RankReport;

/** Says which server suits the user's numbers, with its settings. It passes if that server held the rate. */
public record ChooseReport(ChooseAnalysis choice) implements GoalReport, StudyReport {
    private record Checked(
            double rate,
            boolean held,
            List<String> missed,
            @Nullable Percentiles latencyMs,
            RequestCounts requests) {}

    public static ChooseReport of(Run run) {
        return new ChooseReport(ChooseAnalysis.of(run));
    }

    @Override
    public Analysis analysis() {
        return choice.analysis();
    }

    @Override
    public String method() {
        return new RankReport(analysis()).method();
    }

    @Override
    public List<StudyReport> studies() {
        return List.of(this, new HostsReport(analysis()));
    }

    @Override
    public List<Section> sections() {
        return List.of();
    }

    @Override
    public List<Headline> headlines() {
        String question = "Which server suits these numbers?";
        if (choice.winner().isEmpty()) {
            return List.of(new Headline(
                    question, "None was found: each one failed requests, or was not measured.", List.of()));
        }
        ConditionMap map = choice.map().orElseThrow();
        ConditionMap.Setup winner = choice.winner().get();
        MapAnswer answer = new MapAnswer(map);
        CellResult cell = winner.example();
        List<String> details = new ArrayList<>(List.of(
                checkResult(cell), answer.certainty(winner), blocking(map, winner, answer), answer.aboutStock(winner)));
        details.addAll(
                cell.settings().hasWorkers()
                                && !cell.settings().get(Keys.SERVER).spendsWorkerPerConnection()
                        ? choice.goal().sizing()
                        : List.of());
        Map<String, String> snippets = answer.snippets(winner);
        if (cell.settings().get(Keys.SERVER).isThrift()) {
            int pool = choice.poolSize(cell);
            details.add("Pool: %s at that rate, for all the callers together. Divide it among them."
                    .formatted(Units.plural(pool, "connection")));
            Snippets.of(pooled(cell.settings(), pool)).forEach(snippets::putIfAbsent);
        }
        String statement = (held() ? "Use %s. " : "The fastest so far is %s. ").formatted(answer.name(winner))
                + "It carried %s with %s.".formatted(Text.rate(cell), answer.conditionsOf(cell));
        return List.of(new Headline(question, statement, details, List.of(answer.table()), snippets));
    }

    @Override
    public Gate gate() {
        Headline headline = headlines().get(0);
        String result =
                choice.winner().map(winner -> checkResult(winner.example())).orElse(headline.statement());
        return new Gate(
                "choose",
                headline.statement(),
                Table.NONE,
                headline.details(),
                List.of(new Gate.Case(
                        "the winner holds the rate", held() ? Gate.Result.PASSED : Gate.Result.FAILED, result)));
    }

    @Override
    public boolean isComplete() {
        return choice.check().isPresent() || (choice.winner().isEmpty() && new RankReport(analysis()).isComplete());
    }

    @Override
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        choice.winner().ifPresent(winner -> {
            fields.putAll(new MapAnswer(choice.map().orElseThrow()).json());
            fields.put("pool_size", choice.poolSize(winner.example()));
        });
        choice.check()
                .ifPresent(check -> fields.put(
                        "check",
                        new Checked(
                                check.result().rate(),
                                held(),
                                check.result().missed(),
                                Percentiles.of(check.evidence().latency(), true),
                                check.evidence().traffic().requests())));
        return fields;
    }

    private boolean held() {
        return choice.check().filter(check -> check.result().isMet()).isPresent();
    }

    private String checkResult(CellResult winner) {
        if (choice.check().isEmpty()) {
            return "It has not been checked at a rate.";
        }
        StepResult result = choice.check().get().result();
        if (!held()) {
            double machines =
                    Math.max(2, Math.ceil(result.rate() / (0.7 * winner.total().throughput())));
            return "It did not hold %s calls/s from independent callers: %s. On this evidence that rate takes about %s such providers; rpcbench capacity on hosts like your own would tell."
                    .formatted(
                            Units.figure(result.rate()), String.join(", and ", result.missed()), Text.whole(machines));
        }
        return "It held %s calls/s from independent callers for %s, with a p99 of %s ms."
                .formatted(
                        Units.figure(result.rate()),
                        Units.formatTime(result.step().window()),
                        Units.figure(choice.check().get().evidence().latency().getValueAtPercentile(99) / 1e6));
    }

    private static String blocking(ConditionMap map, ConditionMap.Setup winner, MapAnswer answer) {
        Predicate<ConditionMap.Setup> hasWorkers =
                setup -> setup.example().settings().hasWorkers();
        return hasWorkers.test(winner)
                ? ""
                : "It runs handlers on its I/O threads, so never use it with a handler that blocks, even now and then."
                        + map.choiceAmong(hasWorkers)
                                .map(safe -> " If yours may, use %s, which is %s behind."
                                        .formatted(answer.name(safe), Units.percent(safe.worstLoss())))
                                .orElse("");
    }

    private static Settings pooled(Settings server, int size) {
        return server.withText(Keys.PATH, "consumer")
                .withText(Keys.CLIENT, "pooled")
                .with(Keys.POOL_SIZE, size)
                .resolved();
    }
}
