package rpcbench.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Syntax;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.plan.PlanReader;
import rpcbench.process.service.Commands;
import rpcbench.report.HoldReport;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.studies.HoldSession;

/** The {@code hold} command. */
@Command(name = "hold", description = "Opens many connections and keeps them.", sortOptions = false)
final class HoldCommand implements Callable<Integer> {
    private static final Syntax<Duration> TIME = Syntax.time(Duration.ZERO, Duration.ofHours(24));

    final ServiceFlags service = ServiceFlags.withoutLoad();

    @Parameters(arity = "0..1", paramLabel = "URL|COMMAND", description = "a service as load takes it.")
    private @Nullable String argument;

    @Option(
            names = {"-c", "--connections"},
            required = true,
            paramLabel = "N",
            description = "how many, over all the hosts.")
    private String connections = "";

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "how long to keep them once all are open. Default: 10s.")
    private String duration = "10s";

    @Option(
            names = "--ramp",
            paramLabel = "TIME",
            description = "spread the opening over this time. Default: as fast as they are taken.")
    private String ramp = "0s";

    @Option(
            names = "--heartbeat",
            paramLabel = "TIME",
            description = "make a request on each when it opens, and again this often.")
    private @Nullable String heartbeat;

    @Option(
            names = "--source",
            split = ",",
            paramLabel = "ADDR",
            description = "local addresses to connect from, in turn.")
    private List<String> sources = new ArrayList<>();

    @Mixin
    private PlanChanges changes = new PlanChanges();

    @Option(names = "--json", paramLabel = "FILE", description = "also write the counts to this file.")
    private @Nullable OutputFile json;

    @Override
    public Integer call() {
        int total = Commands.flag("-c", Syntax.count(1, 10_000_000), connections);
        Duration keep = Commands.flag("-d", TIME, duration);
        Duration opening = Commands.flag("--ramp", TIME, ramp);
        Duration beat = heartbeat == null
                ? null
                : Commands.flag("--heartbeat", Syntax.time(Duration.ofMillis(10), Duration.ofHours(24)), heartbeat);
        Installation installation = Installation.current();
        PlanReader reader = service.checked(
                changes.read("hold", List.of(service.target(argument)), service.settings(), List.of()),
                changes.changesHosts());
        PreparedPlan setup = PreparedPlan.of(installation, reader.plan(), reader.targets(), Path.of(""))
                .checked();
        MeasuringCommand.refuseIf(
                setup.plan().cells().size() > 1, "hold keeps connections to one service; give each key one value");
        HoldSession session = new HoldSession(setup.plan(), setup.targets(), installation);
        try (Interruption interruption = new Interruption(session::stop)) {
            Map<String, IdleConnectionCounts> byHost = session.run(
                    new HoldSession.Request(total, keep, opening, beat, sources),
                    (time, counts) -> System.err.println(HoldReport.tick(time, HoldReport.total(counts))));
            System.out.print(HoldReport.summary(
                    setup.plan().cells().get(0).text(Keys.TARGET), byHost, beat != null, session.wasStoppedEarly()));
            OutputFile.write(json, () -> HoldReport.json(byHost, session.wasStoppedEarly()));
            return interruption.exitWith(HoldReport.total(byHost).open() > 0 ? Commands.DONE : Commands.FAILED);
        }
    }
}
