package rpcbench.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Syntax;
import rpcbench.model.plan.DecisionKeys;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.plan.VersusPlan;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.process.service.Commands;
import rpcbench.process.service.KeyFlags;
import rpcbench.report.VersusReport;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code versus} command. */
@Command(
        name = "versus",
        description = "Races a new build of your service against the old one; exits 1 on a regression or new failures.",
        sortOptions = false)
final class VersusCommand implements Callable<Integer> {
    private final TargetFlags flags = new TargetFlags(new KeyFlags()
            .addAs(Keys.CONCURRENCY, "-c", "--concurrency")
            .add(Keys.RATE, Keys.ARRIVAL, Keys.RETRIES, Keys.PIPELINE)
            .addAs(Keys.DRIVER_THREADS, "--threads")
            .add(Keys.KEEP_ALIVE));

    @Parameters(
            index = "0",
            paramLabel = "OLD",
            description = "the command that starts the old build on {{port}} or $PORT, or the URL where it runs.")
    private String old = "";

    @Parameters(index = "1", paramLabel = "NEW", description = "the same for the new build.")
    private String next = "";

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "what to call in a started build, such as 'http://127.0.0.1:{{port}}/find'.")
    private @Nullable String url;

    @Mixin
    private RegressionOptions regression = new RegressionOptions();

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "the most time to spend after the first warm-up. Default: 150s.")
    private String budget = "150s";

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "the length of each unbroken window. Default: 2s, or longer for rare calls.")
    private @Nullable String duration;

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description = "how long to warm each process. Default: until it is warm.")
    private @Nullable String warmup;

    @Option(names = "--out", paramLabel = "DIR", description = "the run folder. Default: a new one in results/runs.")
    private @Nullable Path out;

    @Option(names = "--json", paramLabel = "FILE", description = "also write the verdict as JSON.")
    private @Nullable OutputFile json;

    @Mixin
    private GateOptions gate = new GateOptions();

    @Mixin
    private PlanChanges changes = new PlanChanges();

    static CommandLine create() {
        VersusCommand command = new VersusCommand();
        return command.flags.attachTo(command);
    }

    @Override
    public Integer call() throws IOException {
        double tolerance = regression.tolerance();
        refuseIf(old.isBlank() || next.isBlank(), "OLD and NEW must each be a command or a URL");
        refuseIf(isUrl(old) != isUrl(next), "give two commands or two URLs, not one of each");
        refuseIf(isUrl(old) && url != null, "--url is for commands; OLD and NEW are already URLs");
        refuseIf(
                !isUrl(old) && url == null && !flags.options().has(TargetKey.CURL),
                "with commands, --url says what to call, such as --url 'http://127.0.0.1:{{port}}/'");
        refuseIf(flags.settings().has(Keys.ARRIVAL) && !flags.settings().isOpenLoop(), "--arrival needs --rate");
        TargetFiles sources = TargetFiles.onDisk();
        Target first = build("old", old, sources);
        Target second = build("new", next, sources);
        refuseIf(
                first.expanded(sources).scheme() != second.expanded(sources).scheme(),
                "the two URLs must use the same protocol; to compare protocols, write a plan");
        PlanReader reader =
                changes.applyTo(PlanReader.of("versus", first, flags.settings()).change(planKeys(tolerance), null));
        Plan plan = VersusPlan.of(reader, second, tolerance);
        Installation installation = Installation.current();
        PreparedPlan prepared = PreparedPlan.of(installation, plan, reader.targets(), Path.of(""));
        AtomicBoolean passes = new AtomicBoolean();
        int code = new TerminalRun(prepared, installation, TerminalRun.folder(out, plan.name()))
                .begin(command(first, plan, tolerance), false, UnaryOperator.identity(), analysis -> {
                    VersusReport report = new VersusReport(analysis);
                    OutputFile.write(json, report::json);
                    passes.set(gate.publish(regression.apply(report.gate())));
                });
        return code == Commands.DONE && !passes.get() ? Commands.FAILED : code;
    }

    private Target build(String name, String typed, TargetFiles sources) {
        return flags.target(isUrl(typed) ? typed : url, sources, target -> {
            Target named = target.with(TargetKey.NAME, List.of(name));
            return isUrl(typed)
                    ? named
                    : named.with(TargetKey.COMMAND, List.of(typed))
                            .with(
                                    TargetKey.PLAN_FOLDER,
                                    List.of(Path.of("").toAbsolutePath().toString()));
        });
    }

    private List<String> planKeys(double tolerance) {
        Commands.flag("--budget", DecisionKeys.BUDGET, budget);
        List<String> keys = new ArrayList<>(List.of(
                "rounds=auto",
                "budget=" + budget,
                "within=" + Units.formatShare(Math.max(0.001, Math.min(0.5, tolerance))),
                "warmup-cap=40s"));
        if (duration != null) {
            Commands.flag("-d", Syntax.time(Duration.ofMillis(100), Duration.ofHours(1)), duration);
            keys.add("duration=" + duration);
        }
        if (warmup != null) {
            Commands.flag(
                    "--warmup", Syntax.time(Duration.ZERO, Duration.ofHours(1)).or("auto"), warmup);
            keys.add("warmup=" + warmup);
        }
        return keys;
    }

    /** The words that repeat the run, without its credentials. */
    private List<String> command(Target first, Plan plan, double tolerance) {
        List<String> words = new ArrayList<>(List.of("./rpcbench", "versus"));
        List.of(old, next).forEach(typed -> words.add(isUrl(typed) ? Credentials.maskUrl(typed) : typed));
        Optional.ofNullable(url).ifPresent(typed -> words.addAll(List.of("--url", Credentials.maskUrl(typed))));
        words.addAll(flags.repeat(first.with(TargetKey.URL, List.of())));
        flags.settings()
                .keys()
                .forEach(key -> words.addAll(List.of(
                        key.equals(Keys.DRIVER_THREADS) ? "--threads" : "--" + key.name(),
                        flags.settings().text(key))));
        words.addAll(List.of("--max-regression", Units.formatShare(tolerance), "--budget", budget));
        Optional.ofNullable(duration).ifPresent(typed -> words.addAll(List.of("-d", typed)));
        Optional.ofNullable(warmup).ifPresent(typed -> words.addAll(List.of("--warmup", typed)));
        words.addAll(changes.repeat(plan.seed()));
        return words;
    }

    private static boolean isUrl(String typed) {
        return typed.matches("(?s)\\s*[A-Za-z]\\w*://.*");
    }

    private static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new BadInputException(message);
        }
    }
}
