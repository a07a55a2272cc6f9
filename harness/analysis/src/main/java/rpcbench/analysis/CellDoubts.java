package rpcbench.analysis;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.concurrency.ChosenLoad;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Doubt.Bias;
import rpcbench.analysis.verdict.Doubt.Kind;
import rpcbench.core.Units;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Role;
import rpcbench.model.Run;
import rpcbench.model.watch.ServiceReading;

/**
 * Why one cell's figure may be lower than the truth, or flatter it. Races and gates turn these into the doubts of a verdict.
 *
 * @param cold how busy a compiler still was; absent if the cell was warm
 * @param generatorLimit absent unless the generator held a user's service back
 * @param failing absent unless so many requests failed that the figure is of the lucky rest
 * @param lightLoad absent unless the cell would carry more with more callers than it could be given
 */
public record CellDoubts(
        @Nullable String cold,
        @Nullable String generatorLimit,
        @Nullable String failing,
        @Nullable String lightLoad) {
    /** Compile time over wall time. Under full load a compiler waits for a core, so a little work already shows as a large share. */
    public static final double NEARLY_WARM = 0.3;

    private static final double STILL_COMPILING = 0.5;
    private static final int LAST_WINDOWS = 3;
    private static final double MANY_FAILURES = 0.25;

    /** The name is what the evidence calls the cell, such as "the old build". */
    public static CellDoubts of(Run run, int cell, Evidence evidence, List<Finding> findings, String name) {
        double capped = shareWhenWarmupEnded(run, cell);
        double measured = shareWhileMeasured(evidence);
        boolean limited = evidence.settings().hasTarget()
                && !evidence.settings().isOpenLoop()
                && findings.stream().anyMatch(finding -> finding.id() == FindingId.GENERATOR_CPU);
        double failed = QuestionData.requests(run, cell).failedShare();
        return new CellDoubts(
                capped >= NEARLY_WARM || measured >= STILL_COMPILING
                        ? "%s was not warm: a compiler was still %s busy"
                                .formatted(name, Units.percent(Math.min(1, Math.max(capped, measured))))
                        : null,
                limited ? "the load generator was the limit for " + name : null,
                failed > MANY_FAILURES ? "%s failed %s of its requests".formatted(name, Units.percent(failed)) : null,
                new ChosenLoad(run.header()).tooLightFor(cell).orElse(null));
    }

    /** With this cell as the candidate. */
    public List<Doubt> against(CellDoubts reference) {
        return Stream.of(
                        doubt(Kind.NOT_WARM, Bias.FOR_CANDIDATE, reference.cold),
                        doubt(Kind.NOT_WARM, Bias.AGAINST_CANDIDATE, cold),
                        doubt(Kind.GENERATOR_LIMIT, Bias.FOR_CANDIDATE, reference.generatorLimit),
                        doubt(Kind.GENERATOR_LIMIT, Bias.AGAINST_CANDIDATE, generatorLimit),
                        doubt(Kind.LIGHT_LOAD, Bias.FOR_CANDIDATE, reference.lightLoad == null ? null : lightLoad))
                .flatMap(Optional::stream)
                .toList();
    }

    /** About the cell being fit to use, whatever its rivals did. */
    public Optional<Doubt> aboutItself() {
        return doubt(Kind.FAILED_REQUESTS, Bias.FOR_CANDIDATE, failing);
    }

    private static Optional<Doubt> doubt(Kind kind, Bias bias, @Nullable String evidence) {
        return Optional.ofNullable(evidence).map(text -> new Doubt(kind, bias, text));
    }

    /** 0 unless an automatic warm-up ran out of time. */
    private static double shareWhenWarmupEnded(Run run, int cell) {
        return run.launches().stream()
                .filter(launch ->
                        run.header().plan().warmup() == null && !launch.warm().contains(cell))
                .mapToDouble(launch -> {
                    List<LaunchRecord.Window> own = launch.warmup().stream()
                            .filter(window -> window.cell() == cell)
                            .toList();
                    return own.stream()
                            .skip(Math.max(0, own.size() - LAST_WINDOWS))
                            .mapToDouble(LaunchRecord.Window::jitShare)
                            .average()
                            .orElse(0);
                })
                .max()
                .orElse(0);
    }

    /** Of the busiest compiler, in a typical window. */
    private static double shareWhileMeasured(Evidence cell) {
        double[] ofService = cell.service().stream()
                .flatMap(service -> service.windows().stream())
                .flatMap(window -> new ServiceUsage(List.of(window)).rate(ServiceReading.Figure.JIT_SECONDS).stream())
                .mapToDouble(Double::doubleValue)
                .toArray();
        return Arrays.stream(Role.values())
                .flatMap(role -> cell.jvms(role).stream())
                .mapToDouble(ProcessUsage::jitShare)
                .filter(Double::isFinite)
                .reduce(ofService.length == 0 ? 0 : StatUtils.percentile(ofService, 50), Math::max);
    }
}
