package rpcbench.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.WatchedLoad;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.core.settings.Syntax;
import rpcbench.load.LoadMetrics;
import rpcbench.load.LoadSession;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.service.TargetPreparer;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Objective;
import rpcbench.model.Tick;
import rpcbench.model.plan.Combinations;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.service.Commands;
import rpcbench.process.service.KeyFlags;
import rpcbench.report.Gate;
import rpcbench.report.LoadReport;
import rpcbench.report.WatchedLoadReport;
import rpcbench.runner.LoadRecorder;

/** The {@code load} command. */
@Command(name = "load", description = "Drives one URL with the built-in generator.", sortOptions = false)
final class LoadCommand implements Callable<Integer> {
    private static final Duration DEFAULT_DURATION = Duration.ofSeconds(10);

    private final TargetFlags flags = new TargetFlags(new KeyFlags()
            .addAs(Keys.CONCURRENCY, "-c", "--concurrency")
            .add(Keys.RATE, Keys.STAGES, Keys.ARRIVAL, Keys.ABORT_ON, Keys.RETRIES, Keys.PIPELINE)
            .addAs(Keys.DRIVER_THREADS, "--threads")
            .add(Keys.KEEP_ALIVE));

    @Parameters(
            arity = "0..1",
            paramLabel = "URL",
            description =
                    "http(s)://, ws(s)://, grpc://, thrift://, dubbo://, tri:// or zookeeper://. Without a method, Thrift, Dubbo and Triple get a provider's echo.")
    private @Nullable String url;

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "how long to run. Default: 10s.")
    private @Nullable String duration;

    @Option(
            names = {"-n", "--requests"},
            paramLabel = "TOTAL",
            description = "how many requests to make, in place of a time.")
    private @Nullable String requests;

    @Option(names = "--once", description = "send one request, and print its decoded reply.")
    private boolean once;

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description = "the same load for this long first, left out of every figure.")
    private String warmup = "0s";

    @Option(names = "--json", paramLabel = "FILE", description = "also write the measurement to this file.")
    private @Nullable OutputFile json;

    @Option(
            names = "--slo",
            paramLabel = "OBJECTIVE",
            description = "exit 1 unless this holds, such as 'p99<20ms,errors<0.1%%'.")
    private @Nullable String slo;

    @Mixin
    private GateOptions gate = new GateOptions();

    @Mixin
    private WatchOptions watch = new WatchOptions();

    @Mixin
    private LoadFolderOptions folder = new LoadFolderOptions();

    @Mixin
    private MetricsOptions metrics = new MetricsOptions();

    static CommandLine create() {
        LoadCommand command = new LoadCommand();
        return command.flags.attachTo(command);
    }

    @Override
    public Integer call() {
        TargetFiles sources = TargetFiles.onDisk();
        Target typed = flags.target(url, sources);
        Target target = typed.expanded(sources);
        LoadSpec spec = spec(target);
        Settings settings = spec.settings();
        Duration warming = Commands.flag("--warmup", Syntax.time(Duration.ZERO, Duration.ofHours(1)), warmup);
        Objective objective = slo == null ? null : Commands.flag("--slo", Objective.SYNTAX, slo);
        refuseIf(objective == null && !gate.isEmpty(), "--markdown and --junit need --slo");
        refuseIf(
                once
                        && (duration != null
                                || requests != null
                                || slo != null
                                || settings.isOpenLoop()
                                || !warming.isZero()),
                "--once sends one request; it takes no -d, -n, --rate, --stages, --warmup or --slo");
        refuseIf(
                once && !(watch.isEmpty() && folder.isEmpty()), "--once takes no --pid, --metrics, --profile or --out");
        WatchSpec watched = watch.spec().orElse(null);
        PreparedTarget prepared = new TargetPreparer(
                        sources,
                        Path.of(""),
                        once ? reply -> System.out.println(reply.replaceAll("[\\p{Cntrl}&&[^\\n\\r\\t]]", "?")) : null)
                .prepare(target, settings, List.of());
        if (!once && prepared.addresses().size() > settings.get(Keys.CONCURRENCY)) {
            System.err.printf(
                    "warning: %s has %d addresses; raise -c to reach them all%n",
                    target.endpoint().host(), prepared.addresses().size());
        }
        LoadSession session = new LoadSession(spec, prepared);
        LoadMetrics served = metrics.serve(session);
        LoadRecorder.Output output = folder.open(flags, typed, spec, warming, watch);
        try (served;
                LoadRecorder recorder = new LoadRecorder(
                        once ? new LoadSession.Listener() {} : new Progress(),
                        message -> System.err.println("warning: " + message),
                        spec.window(),
                        watched,
                        output);
                Interruption interruption = new Interruption(session::interrupt)) {
            LoadResult result = session.run(warming, recorder);
            Optional<WatchedLoad> seen =
                    recorder.stopWatching().map(service -> WatchedLoad.of(settings, result, service));
            int code = report(target, settings, result, seen, objective);
            if (output != null) {
                recorder.save(result);
                LoadFolderOptions.report(output.folder());
            }
            return interruption.exitWith(code);
        }
    }

    /** Returns the exit code. Ctrl-C is a normal way to end a load, unless it is a gate. */
    private int report(
            Target target,
            Settings settings,
            LoadResult result,
            Optional<WatchedLoad> seen,
            @Nullable Objective objective) {
        Measurement measurement = seen.map(WatchedLoad::measurement).orElseGet(() -> Measurement.of(settings, result));
        if (once) {
            System.err.println(LoadReport.once(result));
        } else {
            System.out.print(LoadReport.summary(target, settings, measurement));
            seen.map(WatchedLoadReport::summary).ifPresent(System.out::print);
        }
        OutputFile.write(json, () -> seen.map(WatchedLoadReport::json).orElseGet(() -> LoadReport.json(measurement)));
        boolean passes = result.stoppedBecause().isEmpty() || LoadSession.wasInterrupted(result);
        if (objective != null) {
            List<TermResult> terms = TermResult.of(objective, Traffic.of(result));
            passes = gate.publish(result.stoppedBecause()
                    .map(reason -> Gate.ofUnfinished(terms, reason))
                    .orElseGet(() -> Gate.of(terms, settings.isOpenLoop())));
        }
        return result.ok() > 0 && passes ? Commands.DONE : Commands.FAILED;
    }

    private LoadSpec spec(Target target) {
        Settings given =
                once ? flags.settings().with(Keys.CONCURRENCY, 1).with(Keys.DRIVER_THREADS, 1) : flags.settings();
        Settings settings = given.withText(Keys.TARGET, target.label());
        Combinations.whyNot(settings).ifPresent(reason -> refuseIf(true, reason));
        refuseIf(duration != null && requests != null, "give -d or -n, not both");
        refuseIf(given.has(Keys.ARRIVAL) && !settings.isOpenLoop(), "--arrival needs --rate or --stages");
        Optional<Stages> stages = settings.get(Keys.STAGES);
        refuseIf(
                stages.isPresent()
                        && (duration != null
                                || requests != null
                                || settings.get(Keys.RATE).isPresent()),
                "--stages sets the rate and the length of the load; it takes no -d, -n or --rate");
        Integer total = requests == null
                ? (once ? Integer.valueOf(1) : null)
                : Commands.flag("-n", Syntax.count(1, Integer.MAX_VALUE), requests);
        Duration window = duration == null
                ? stages.map(Stages::length).orElse(DEFAULT_DURATION)
                : Commands.flag("-d", Syntax.time(Duration.ofMillis(1), Units.MAX_TIME), duration);
        return new LoadSpec(
                settings,
                List.of(),
                Duration.ZERO,
                total == null ? window : null,
                total,
                0,
                ThreadLocalRandom.current().nextInt(),
                false);
    }

    /** Prints the progress on standard error. */
    private static final class Progress implements LoadSession.Listener {
        @Override
        public void warmedUp(LoadResult warmup) {
            System.err.printf("warm-up: %s ok, %s failed%n", Units.count(warmup.ok()), Units.count(warmup.failed()));
            warmup.stoppedBecause()
                    .ifPresent(reason -> System.err.println(
                            "The load was stopped during the warm-up, so the figures below are the warm-up's."));
        }

        @Override
        public void starting() {
            System.err.println(LoadReport.tickHeading());
        }

        @Override
        public void tick(Tick second) {
            System.err.println(LoadReport.tick(second));
        }
    }

    private static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new BadInputException(message);
        }
    }
}
