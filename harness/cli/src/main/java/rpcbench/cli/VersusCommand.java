package rpcbench.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.plan.DecisionKeys;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.model.versus.VersusGoal;
import rpcbench.process.service.Commands;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code versus} command. */
@Command(
        name = "versus",
        description = "Compares a new build of your service with the old one; exits 0 only if it is no worse.",
        sortOptions = false)
final class VersusCommand extends MeasuringCommand {
    private static final List<String> BUILDS = List.of("old", "new");

    @Parameters(
            index = "0",
            paramLabel = "OLD",
            description = "the command that starts the old build on {{port}} or $PORT, or the URL where it runs.")
    private String old = "";

    @Parameters(index = "1", paramLabel = "NEW", description = "the same for the new build.")
    private String next = "";

    @Mixin
    private RegressionOptions regression = new RegressionOptions();

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description =
                    "the most time to spend after the first warm-up. Default: until the whole gate has taken 10m.")
    private String budget = "auto";

    @Mixin
    private IgnoredFields ignored = new IgnoredFields();

    @Mixin
    private WindowFlags window = new WindowFlags();

    VersusCommand() {
        super(Keys.STAGES);
    }

    @Override
    PreparedPlan plan(Installation installation) {
        double tolerance = regression.tolerance();
        Commands.flag("--budget", DecisionKeys.BUDGET, budget);

        refuseIf(old.isBlank() || next.isBlank(), "OLD and NEW must each be a command or a URL");
        refuseIf(ServiceFlags.isUrl(old) != ServiceFlags.isUrl(next), "give two commands or two URLs, not one of each");
        refuseIf(service.settings().has(Keys.ARRIVAL) && !service.settings().isOpenLoop(), "--arrival needs --rate");
        PlanReader reader = reader(
                "versus",
                List.of(build(0, old), build(1, next)),
                List.of(
                        "rounds=auto",
                        "budget=" + budget,
                        "within=" + Units.formatShare(Math.max(0.001, Math.min(0.5, tolerance))),
                        "warmup-cap=" + (ServiceFlags.isUrl(old) ? "40s" : "3m")));
        Plan plan = window.applyTo(reader.plan());
        refuseIf(
                reader.targets().live().values().stream()
                                .map(Target::scheme)
                                .distinct()
                                .count()
                        > 1,
                "the two URLs must use the same protocol; to compare protocols, write a plan");
        refuseIf(
                plan.cells().size() != BUILDS.size()
                        || plan.targets().size() != BUILDS.size()
                        || !plan.decision().race(),
                "versus measures one load, for as many rounds as it needs; give each key one value, and no number of rounds");
        VersusGoal goal = new VersusGoal(tolerance, regression.failsOnUndecided(), ignored.pointers());
        return PreparedPlan.of(installation, plan.with(goal.asGoal()), reader.targets(), Path.of(""));
    }

    private Target build(int index, String typed) {
        Target target = service.target(typed).with(TargetKey.NAME, List.of(BUILDS.get(index)));
        for (TargetKey key : List.of(TargetKey.PID, TargetKey.METRICS)) {
            target = target.with(key, ownValues(index, key, target));
        }
        return target;
    }

    /** A value that begins with old= or new= is that build's. For running builds, two plain values are the old one's and the new one's. */
    private static List<String> ownValues(int index, TargetKey key, Target target) {
        Predicate<String> named = value -> BUILDS.contains(value.split("=", 2)[0]);
        List<String> plain = target.all(key).stream().filter(named.negate()).toList();
        boolean needsOwn = !target.has(TargetKey.COMMAND)
                && plain.size() == target.all(key).size()
                && !plain.isEmpty();
        refuseIf(
                needsOwn && plain.size() != BUILDS.size(),
                "each build needs its own: give --%1$s old=... --%1$s new=...".formatted(key));
        String prefix = BUILDS.get(index) + "=";
        return needsOwn
                ? List.of(plain.get(index))
                : Stream.concat(
                                target.all(key).stream()
                                        .filter(value -> value.startsWith(prefix))
                                        .map(value -> value.substring(prefix.length())),
                                plain.stream())
                        .toList();
    }
}
