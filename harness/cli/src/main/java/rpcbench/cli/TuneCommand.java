package rpcbench.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.analysis.tune.TuneBudget;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.model.Objective;
import rpcbench.model.plan.DecisionKeys;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.secrets.CredentialNames;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.service.CommandTemplate;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.model.tune.TuneGoal;
import rpcbench.process.service.Commands;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code tune} command. */
@Command(
        name = "tune",
        description = "Finds which settings of your service to change, and what that gains.",
        sortOptions = false)
final class TuneCommand extends MeasuringCommand {
    private static final int MOST_VALUES = 100;
    private static final Set<String> RESERVED = Set.of(ServiceCommand.PORT, ServiceCommand.HOST);

    @Parameters(paramLabel = "COMMAND", description = "the command that starts your service on {{port}} or $PORT.")
    private String command = "";

    @Option(
            names = "--try",
            paramLabel = "NAME=A,B,C",
            description =
                    "values to try: for {{NAME}} in the command, with today's value first, or else for a Java system property.")
    private List<String> tries = new ArrayList<>();

    @Option(
            names = "--slo",
            paramLabel = "OBJECTIVE",
            description =
                    "measure the gain in capacity under this objective, such as 'p99<50ms', and not in throughput.")
    private @Nullable String slo;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "the most time to spend, starts included. Default: 15m.")
    private String budget = "auto";

    @Mixin
    private IgnoredFields ignored = new IgnoredFields();

    TuneCommand() {
        super(Keys.RATE, Keys.STAGES);
    }

    @Override
    PreparedPlan plan(Installation installation) {
        refuseIf(
                command.isBlank() || ServiceFlags.isUrl(command),
                "tune starts your service with other settings, so it needs the command that starts it, and --url");
        refuseIf(
                profile, "a profiler would slow the service that is compared; run load --profile on the tuned command");
        Duration time = Commands.flag("--budget", DecisionKeys.BUDGET, budget).orElse(TuneBudget.DEFAULT);
        TuneGoal goal = new TuneGoal(
                Secrets.VARIABLES.concealCommand(command),
                choices(),
                slo == null ? null : objective(slo),
                time,
                ignored.pointers(),
                List.of(Map.of()),
                List.of());
        // A value that cannot be put in is refused now, and not in the middle of the search.
        goal.choices()
                .forEach(choice ->
                        choice.values().forEach(value -> goal.service().commandFor(Map.of(choice.name(), value))));
        Target today = service.target(goal.service().commandFor(Map.of()));
        refuseIf(
                !today.has(TargetKey.COMMAND),
                "with a command, --url says what to call, such as --url 'http://127.0.0.1:{{port}}/'");
        PlanReader reader = reader(
                TuneGoal.NAME,
                List.of(today.with(TargetKey.NAME, List.of(TuneGoal.label(Map.of())))),
                List.of("warmup-cap=" + Units.formatTime(TuneBudget.warmupCap(time))));
        Plan plan = reader.planWithoutRate();
        refuseIf(plan.cells().size() > 1, "tune measures one load; give each key one value");
        refuseIf(
                plan.sendsExactCount(plan.cells().get(0)),
                "tune cannot know how many rows it will need, so it takes no --csv-once");
        return PreparedPlan.of(installation, plan.with(goal.asGoal()), reader.targets(), Path.of(""));
    }

    private List<TuneGoal.Choice> choices() {
        List<TuneGoal.Choice> choices = tries.stream().map(TuneCommand::choice).toList();
        List<String> names = choices.stream().map(TuneGoal.Choice::name).toList();
        names.forEach(name -> refuseIf(
                Collections.frequency(names, name) > 1,
                "--try: " + name + " is given twice; list all its values in one, with commas between them"));
        for (String place : CommandTemplate.names(command)) {
            refuseIf(
                    !names.contains(place) && !RESERVED.contains(place),
                    "the command has {{%1$s}}; give its values with --try %1$s=TODAY,OTHER".formatted(place));
        }
        refuseIf(
                choices.stream().mapToInt(choice -> choice.values().size()).sum() > MOST_VALUES,
                "--try takes at most " + MOST_VALUES + " values in all");
        return choices;
    }

    private static TuneGoal.Choice choice(String typed) {
        String[] parts = typed.split("=", 2);
        String name = parts[0].strip().replaceFirst("^-D", "");
        refuseIf(
                parts.length < 2 || !name.matches("[A-Za-z][\\w.-]*") || parts[1].isBlank(),
                "--try takes NAME=A,B,C, such as threads=16,64,200; got " + Words.quote(typed));
        refuseIf(
                RESERVED.contains(name),
                "--try: the name " + name + " is reserved: rpcbench fills {{" + name + "}} itself");
        refuseIf(
                parts[1].matches("(.*\\D)?\\d{1,3},0\\d\\d(\\D.*)?"),
                "--try: " + name + " is ambiguous: here a comma separates values; write 1000, not 1,000");
        return new TuneGoal.Choice(
                name,
                Stream.of(parts[1].split(",", -1))
                        .map(String::strip)
                        .map(value -> CredentialNames.isCredential(name, value)
                                ? Secrets.VARIABLES.reference(name, value)
                                : value)
                        .distinct()
                        .toList());
    }

    private static Objective objective(String typed) {
        Objective objective = Commands.flag("--slo", Objective.SYNTAX, typed);
        refuseIf(
                objective.terms().stream().anyMatch(term -> term.subject() == Objective.Subject.THROUGHPUT),
                "--slo: throughput is what tune raises; give a bound on latency or errors, such as p99<50ms");
        return objective;
    }
}
