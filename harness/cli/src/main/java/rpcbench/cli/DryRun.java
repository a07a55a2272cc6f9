package rpcbench.cli;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.stream.Stream;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.model.service.ServiceCommand;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Pods;
import rpcbench.runner.schedule.TimeEstimates;

/** What a plan would do, in words. */
final class DryRun {
    private DryRun() {}

    static String summary(PreparedPlan setup) {
        Plan plan = setup.plan();
        if (plan.isRace()) {
            return "%s: %s, raced until each choice is within %s of the best; about %s to start and warm, then at most %s of measuring"
                    .formatted(
                            plan.name(),
                            Units.plural(plan.cells().size(), "cell"),
                            Units.formatShare(plan.decision().within()),
                            TimeEstimates.format(TimeEstimates.warmup(plan)),
                            TimeEstimates.format(plan.budget()));
        }
        return "%s: %s, %s; about %s (%s of trials, the rest starting and warming)"
                .formatted(
                        plan.name(),
                        Units.plural(plan.cells().size(), "cell"),
                        Units.plural((long) plan.cells().size() * plan.trialsPerCell(), "trial"),
                        TimeEstimates.format(TimeEstimates.total(plan)),
                        TimeEstimates.format(TimeEstimates.measuring(plan)));
    }

    static String describe(PreparedPlan setup) {
        Plan plan = setup.plan();
        CellLabels labels = new CellLabels(plan.cells());
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < plan.cells().size(); index++) {
            Settings cell = plan.cells().get(index);
            Duration window = Timing.of(plan, cell).window();
            String each = window == null
                    ? Units.count(requireNonNull(plan.requests())) + " requests"
                    : Units.formatTime(window);
            text.append("%3d  %s%s%n"
                    .formatted(
                            index,
                            labels.of(cell),
                            plan.isRace() ? "" : "  (%d x %s)".formatted(plan.trialsPerCell(), each)));
        }
        Rivals.of(plan).stream()
                .filter(rivals -> rivals.cells().size() > 1)
                .forEach(rivals -> text.append("%s Cells %s%n".formatted(rivals.question(), rivals.cells())));
        text.append("All cells: ")
                .append(plan.cells().get(0).only(key -> !labels.varying().contains(key)))
                .append('\n');
        plan.targets()
                .forEach((name, target) -> ServiceCommand.of(target)
                        .ifPresent(command -> text.append("%s runs: %s%n".formatted(name, command.text()))));
        text.append(summary(setup)).append('\n');
        Pods pods = setup.pods();
        Stream.concat(plan.hosts().providers().stream(), plan.hosts().consumers().stream())
                .filter(host -> host.kubernetes() != null)
                .forEach(
                        host -> text.append("---\n").append(pods.manifest(host)).append('\n'));
        return text.toString();
    }
}
