package rpcbench.report.versus;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import rpcbench.analysis.versus.Cause;
import rpcbench.analysis.versus.Causes;
import rpcbench.analysis.versus.Versus;
import rpcbench.core.Units;
import rpcbench.model.Run;
import rpcbench.model.versus.BuildProfiles;
import rpcbench.model.watch.Frames;
import rpcbench.model.watch.SampledStack.Figure;
import rpcbench.report.Section;
import rpcbench.report.Table;

/** The causes of a regression: as sentences, as a table, and as flame graphs. */
record CausesReport(Optional<BuildProfiles> profiles, List<Cause> causes) {
    static CausesReport of(Run run, Versus versus) {
        Optional<BuildProfiles> profiles = BuildProfiles.of(run);
        return new CausesReport(
                profiles,
                profiles.map(taken -> Causes.of(taken, !versus.isSlower())).orElse(List.of()));
    }

    List<String> notes() {
        if (causes.isEmpty()) {
            return profiles
                    .map(taken -> taken.failure() == null
                            ? "The cause is not known: in the profiles, no method grew by more than noise. It may be spread over many"
                                    + " methods, or lie in the JVM's settings, in a pool's size or in another service."
                            : "The cause is not known, because the builds were not profiled: "
                                    + StringUtils.stripEnd(taken.failure(), ".") + ".")
                    .stream()
                    .toList();
        }
        return Stream.concat(
                        Stream.of("The likely cause: " + describe(causes.get(0))),
                        causes.stream().skip(1).map(cause -> "Also: " + describe(cause)))
                .toList();
    }

    /** The graph of the first cause's figure comes first. Without a cause, those of CPU and waiting are shown. */
    List<Section> sections() {
        List<Figure> figures = causes.isEmpty()
                ? List.of(Figure.CPU, Figure.WAIT)
                : causes.stream().map(Cause::figure).distinct().toList();
        Table table = Table.of(
                "What the new build spends more on",
                "For each call, from a profile of each build. A method's figure includes the libraries that it calls, and none"
                        + " of your other methods.",
                causes,
                List.of(
                        Table.text("method", Cause::method),
                        Table.text("figure", cause -> words(cause.figure())),
                        Table.number("old", cause -> amount(cause.old(), cause.figure())),
                        Table.number("new", cause -> amount(cause.next(), cause.figure()))));
        return profiles.filter(taken -> taken.failure() == null).stream()
                .map(taken -> Section.of(
                        table,
                        figures.stream()
                                .map(figure -> DifferentialFlameGraph.of(taken, figure, words(figure)))
                                .toList()))
                .toList();
    }

    private static String describe(Cause cause) {
        return String.format(
                Locale.ROOT,
                "%s%s %s %s for each call, against %s in the old build.",
                Frames.shortName(cause.method()),
                cause.caller() == null ? "" : ", called by " + Frames.shortName(cause.caller()) + ",",
                switch (cause.figure()) {
                    case CPU -> "computes for";
                    case ALLOCATION -> "allocates";
                    case WAIT -> "waits for";
                },
                amount(cause.next(), cause.figure()),
                cause.old() == 0 ? "nothing" : amount(cause.old(), cause.figure()));
    }

    private static String words(Figure figure) {
        return switch (figure) {
            case CPU -> "CPU time";
            case ALLOCATION -> "allocation";
            case WAIT -> "waiting";
        };
    }

    private static String amount(double value, Figure figure) {
        return value < 1000
                ? Units.figure(value) + " " + figure.unit()
                : Units.figure(value / 1000) + (figure == Figure.ALLOCATION ? " kB" : " ms");
    }
}
