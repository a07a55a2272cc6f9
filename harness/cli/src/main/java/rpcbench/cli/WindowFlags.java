package rpcbench.cli;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rpcbench.core.Units;
import rpcbench.core.settings.Syntax;
import rpcbench.model.plan.Plan;
import rpcbench.process.service.Commands;

/** The length of a measured window. */
final class WindowFlags {
    private static final Syntax<Duration> TIME = Syntax.time(Duration.ofMillis(1), Units.MAX_TIME);

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description =
                    "the length of each unbroken window. Default: 10s for load; elsewhere it is fitted to the calls.")
    private @Nullable String duration;

    @Option(
            names = {"-n", "--requests"},
            paramLabel = "TOTAL",
            description = "how many requests each window has, in place of a time.")
    private @Nullable String requests;

    boolean isGiven() {
        return duration != null || requests != null;
    }

    /** The plan as it is, if neither flag was given. */
    Plan applyTo(Plan plan) {
        MeasuringCommand.refuseIf(duration != null && requests != null, "give -d or -n, not both");
        if (duration != null) {
            return plan.withWindow(Commands.flag("-d", TIME, duration), null);
        }
        return requests == null
                ? plan
                : plan.withWindow(null, Commands.flag("-n", Syntax.count(1, Integer.MAX_VALUE), requests));
    }
}
