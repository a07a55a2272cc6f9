package rpcbench.cli;

import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import rpcbench.report.Reports;
import rpcbench.runner.HostChecks;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.wire.Units;
import rpcbench.wire.service.Commands;

/** The {@code doctor} command. */
@Command(name = "doctor", description = "Checks every host against what a plan needs, and prints the fixes.")
final class DoctorCommand implements Callable<Integer> {
    @Mixin
    private PlanOptions planOptions = new PlanOptions();

    @Override
    public Integer call() {
        Installation installation = Installation.current();
        PreparedPlan setup = planOptions.read(installation);
        ParallelTasks tasks = new ParallelTasks();
        try (Interruption interruption = new Interruption(tasks::cancel);
                AgentConnections fleet = new AgentConnections(setup.plan(), installation, setup.pods())) {
            fleet.open(tasks, false);
            HostChecks checkup = new HostChecks(setup, fleet, tasks);
            fleet.stations()
                    .forEach(station ->
                            System.out.println(station.spec().describe() + ": " + Reports.describe(station.facts())));
            checkup.links()
                    .forEach(link -> System.out.printf(
                            "%s reaches %s in %s ms%n", link.from(), link.to(), Units.figure(link.roundTripMillis())));
            Predicate<HostChecks.Problem> mild = problem -> problem.severity() == HostChecks.Severity.WARNING;
            checkup.problems()
                    .forEach(problem -> System.out.println((mild.test(problem) ? "warning: " : "problem: ") + problem));
            boolean fit = checkup.problems().stream().allMatch(mild);
            System.out.println(setup.plan().name() + (fit ? " can run." : " cannot run yet."));
            return interruption.exitWith(fit ? Commands.DONE : Commands.FAILED);
        } catch (ParallelTasks.Cancelled stopped) {
            return Commands.FAILED;
        }
    }
}
