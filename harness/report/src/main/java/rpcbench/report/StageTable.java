package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.List;
import java.util.function.Function;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.StageMeasurement;
import rpcbench.core.Units;

/** The figures of each stage of a load. */
public final class StageTable {
    private StageTable() {}

    public static Table of(String title, List<StageMeasurement> stages) {
        return Table.of(
                title,
                "Counts and latencies are of the requests that were due in a stage, and throughput of the replies that arrived in it.",
                stages,
                List.of(
                        text("stage", StageMeasurement::stage),
                        number("offered/s", stage -> Units.figure(stage.offeredRate())),
                        number(
                                "throughput/s",
                                stage -> Units.figure(stage.measurement().throughput())),
                        number(
                                "ok",
                                stage -> Units.count(
                                        stage.measurement().requests().ok())),
                        number(
                                "failed",
                                stage -> Units.count(
                                        stage.measurement().requests().failed())),
                        number("p50 ms", stage -> latency(stage, Percentiles::p50)),
                        number("p99 ms", stage -> latency(stage, Percentiles::p99)),
                        number("max ms", stage -> latency(stage, Percentiles::max))));
    }

    private static String latency(StageMeasurement stage, Function<Percentiles, Double> which) {
        Percentiles millis = stage.measurement().latencyMs();
        return millis == null ? "-" : Units.figure(which.apply(millis));
    }
}
