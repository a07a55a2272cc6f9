package rpcbench.cli;

import java.util.stream.Stream;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.ServiceCommand;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Pods;

/** What a plan would do, in words. */
final class DryRun {
    private DryRun() {}

    static String summary(Plan plan) {
        return "%s: %s, %s"
                .formatted(
                        plan.name(),
                        Units.plural(plan.cells().size(), "cell"),
                        Goals.runner(plan).outline());
    }

    static String describe(PreparedPlan prepared) {
        Plan plan = prepared.plan();
        GoalRunner runner = Goals.runner(plan);
        CellLabels labels = new CellLabels(plan.cells());
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < plan.cells().size(); index++) {
            Settings cell = plan.cells().get(index);
            String trials = runner.trialsOf(cell);
            text.append("%3d  %s%s%n".formatted(index, labels.of(cell), trials.isEmpty() ? "" : "  (" + trials + ")"));
        }
        runner.questions().forEach(question -> text.append(question).append('\n'));
        text.append("All cells: ")
                .append(plan.cells().get(0).only(key -> !labels.varying().contains(key)))
                .append('\n');
        plan.targets()
                .forEach((name, target) -> ServiceCommand.of(target)
                        .ifPresent(command -> text.append("%s runs: %s%n".formatted(name, command.text()))));
        text.append(summary(plan)).append('\n');
        Pods pods = prepared.pods(runner.measuring());
        Stream.concat(plan.hosts().providers().stream(), plan.hosts().consumers().stream())
                .filter(host -> host.kubernetes() != null)
                .forEach(
                        host -> text.append("---\n").append(pods.manifest(host)).append('\n'));
        return text.toString();
    }
}
