package rpcbench.cli;

import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import rpcbench.core.Units;
import rpcbench.process.service.Commands;
import rpcbench.report.Reports;
import rpcbench.runner.DoctorSession;
import rpcbench.runner.HostChecks;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code doctor} command. */
@Command(name = "doctor", description = "Checks every host against what a plan needs, and prints the fixes.")
final class DoctorCommand implements Callable<Integer> {
    @Mixin
    private PlanOptions planOptions = new PlanOptions();

    @Override
    public Integer call() {
        Installation installation = Installation.current();
        PreparedPlan prepared = planOptions.read(installation);
        DoctorSession session = new DoctorSession();
        try (Interruption interruption = new Interruption(session::stop)) {
            boolean fit = session.check(prepared, installation)
                    .map(checks -> print(prepared.plan().name(), checks))
                    .orElse(false);
            return interruption.exitWith(fit ? Commands.DONE : Commands.FAILED);
        }
    }

    /** Returns whether the plan can run. */
    private static boolean print(String planName, HostChecks checks) {
        checks.facts().forEach((host, facts) -> System.out.println(host.describe() + ": " + Reports.describe(facts)));
        checks.links()
                .forEach(link -> System.out.printf(
                        "%s reaches %s in %s ms%n", link.from(), link.to(), Units.figure(link.roundTripMillis())));
        Predicate<HostChecks.Problem> mild = problem -> problem.severity() == HostChecks.Severity.WARNING;
        checks.problems()
                .forEach(problem -> System.out.println((mild.test(problem) ? "warning: " : "problem: ") + problem));
        boolean fit = checks.problems().stream().allMatch(mild);
        System.out.println(planName + (fit ? " can run." : " cannot run yet."));
        return fit;
    }
}
