package rpcbench.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.load.engine.Generator;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.service.TargetPreparer;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Objective;
import rpcbench.model.Tick;
import rpcbench.model.plan.Combinations;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.report.Gate;
import rpcbench.report.LoadReport;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Units;
import rpcbench.wire.service.Commands;
import rpcbench.wire.service.KeyFlags;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;
import rpcbench.wire.settings.Syntax;

/** The {@code load} command. */
@Command(name = "load", description = "Drives one URL with the built-in generator.", sortOptions = false)
final class LoadCommand implements Callable<Integer> {
    private static final Duration DEFAULT_DURATION = Duration.ofSeconds(10);

    private final TargetFlags flags = new TargetFlags(new KeyFlags()
            .addAs(Keys.CONCURRENCY, "-c", "--concurrency")
            .add(Keys.RATE, Keys.ARRIVAL, Keys.PIPELINE)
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

    private final CompletableFuture<Void> stop = new CompletableFuture<>();

    static CommandLine create() {
        LoadCommand command = new LoadCommand();
        return command.flags.attachTo(command);
    }

    @Override
    public Integer call() {
        TargetFiles sources = TargetFiles.onDisk();
        Target target = flags.target(url, sources).expanded(sources);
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
                "--once sends one request; it takes no -d, -n, --rate, --warmup or --slo");
        PreparedTarget script = new TargetPreparer(
                        sources,
                        Path.of(""),
                        once ? reply -> System.out.println(reply.replaceAll("[\\p{Cntrl}&&[^\\n\\r\\t]]", "?")) : null)
                .prepare(target, settings, List.of());
        if (!once && script.addresses().size() > settings.get(Keys.CONCURRENCY)) {
            System.err.printf(
                    "warning: %s has %d addresses; raise -c to reach them all%n",
                    target.endpoint().host(), script.addresses().size());
        }
        try (Interruption interruption = new Interruption(() -> stop.complete(null))) {
            if (!warming.isZero()) {
                LoadResult warmed = drive(
                        new LoadSpec(settings, spec.targets(), Duration.ZERO, warming, null, 0, spec.seed(), false),
                        script,
                        tick -> {});
                System.err.printf(
                        "warm-up: %s ok, %s failed%n", Units.count(warmed.ok()), Units.count(warmed.failed()));
            }
            Consumer<String> progress = once ? line -> {} : System.err::println;
            progress.accept(LoadReport.tickHeading());
            LoadResult result = drive(spec, script, tick -> progress.accept(LoadReport.tick(tick)));
            Measurement measurement = Measurement.of(settings, result);
            if (once) {
                System.err.println(LoadReport.once(result));
            } else {
                System.out.print(LoadReport.summary(target, settings, measurement));
            }
            OutputFile.write(json, () -> LoadReport.json(measurement));
            boolean passes = objective == null
                    || gate.publish(Gate.of(TermResult.of(objective, Traffic.of(result)), settings.isOpenLoop()));
            return interruption.exitWith(result.ok() > 0 && passes ? Commands.DONE : Commands.FAILED);
        }
    }

    private LoadResult drive(LoadSpec spec, PreparedTarget script, Consumer<Tick> onTick) {
        try (Generator generator = new Generator(spec, script)) {
            generator.awaitConnections();
            var unused = stop.thenRun(generator::stop);
            return generator.run(System.nanoTime() + Generator.NOTICE.toNanos(), onTick);
        }
    }

    private LoadSpec spec(Target target) {
        Settings given =
                once ? flags.settings().with(Keys.CONCURRENCY, 1).with(Keys.DRIVER_THREADS, 1) : flags.settings();
        Settings settings = given.withText(Keys.TARGET, target.label());
        Combinations.whyNot(settings).ifPresent(reason -> refuseIf(true, reason));
        refuseIf(duration != null && requests != null, "give -d or -n, not both");
        refuseIf(given.has(Keys.ARRIVAL) && !settings.isOpenLoop(), "--arrival needs --rate");
        Integer total = requests == null
                ? (once ? Integer.valueOf(1) : null)
                : Commands.flag("-n", Syntax.count(1, Integer.MAX_VALUE), requests);
        Duration window = duration == null
                ? DEFAULT_DURATION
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

    private static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new BadInputException(message);
        }
    }
}
