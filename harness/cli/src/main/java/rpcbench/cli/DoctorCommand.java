package rpcbench.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import rpcbench.core.Units;
import rpcbench.model.plan.PlanReader;
import rpcbench.process.service.Commands;
import rpcbench.report.Reports;
import rpcbench.runner.DoctorSession;
import rpcbench.runner.HostChecks;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code doctor} command. */
@Command(name = "doctor", description = "Checks every host against what a plan needs, and prints the fixes.")
final class DoctorCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "PLAN", description = "a file, or a bundled plan's name. Default: quick.")
    private String plan = RunCommand.DEFAULT_PLAN;

    @Mixin
    private PlanChanges changes = new PlanChanges();

    @Override
    public Integer call() {
        Installation installation = Installation.current();
        Path file = installation.plan(plan);
        PlanReader reader = changes.read(file, List.of());
        PreparedPlan prepared = PreparedPlan.of(installation, reader.plan(), reader.targets(), file)
                .checked();
        prepared.plan().dropped().forEach(System.err::println);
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
