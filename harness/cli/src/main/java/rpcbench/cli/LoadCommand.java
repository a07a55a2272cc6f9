package rpcbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.LinkOption;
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
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.analysis.Measurement;
import rpcbench.load.engine.Generator;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RunFolder;
import rpcbench.model.Tick;
import rpcbench.model.plan.Combinations;
import rpcbench.report.LoadReport;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Endpoint;
import rpcbench.wire.Units;
import rpcbench.wire.service.Commands;
import rpcbench.wire.service.KeyFlags;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;
import rpcbench.wire.settings.Syntax;

/** The {@code load} command. */
@Command(name = "load", description = "Drives one URL with the built-in generator.", sortOptions = false)
final class LoadCommand implements Callable<Integer> {
    private static final Duration DEFAULT_DURATION = Duration.ofSeconds(10);

    private final KeyFlags flags = new KeyFlags()
            .addAs(Keys.CONCURRENCY, "-c", "--concurrency")
            .add(Keys.RATE, Keys.ARRIVAL, Keys.PIPELINE)
            .addAs(Keys.DRIVER_THREADS, "--threads")
            .add(Keys.PAYLOAD, Keys.TIMEOUT, Keys.PROTOCOL, Keys.KEEP_ALIVE);

    @Parameters(paramLabel = "URL", description = "http://, or thrift://, dubbo:// or tri:// for a provider's echo.")
    private String url = "";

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

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description = "the same load for this long first, left out of every figure.")
    private String warmup = "0s";

    @Option(names = "--json", paramLabel = "FILE", description = "also write the measurement to this file.")
    private @Nullable Path json;

    private final CompletableFuture<Void> stop = new CompletableFuture<>();

    static CommandLine create() {
        LoadCommand command = new LoadCommand();
        return command.flags.attachTo(command);
    }

    @Override
    public Integer call() {
        Endpoint target = Endpoint.parse(url);
        LoadSpec spec = spec(target);
        Duration warming = Commands.flag("--warmup", Syntax.time(Duration.ZERO, Duration.ofHours(1)), warmup);
        if (json != null) {
            checkWritable(json);
        }
        try (Interruption interruption = new Interruption(() -> stop.complete(null))) {
            if (!warming.isZero()) {
                LoadResult warmed = drive(
                        new LoadSpec(
                                spec.settings(), spec.targets(), Duration.ZERO, warming, null, 0, spec.seed(), false),
                        tick -> {});
                System.err.printf(
                        "warm-up: %s ok, %s failed%n", Units.count(warmed.ok()), Units.count(warmed.failed()));
            }
            System.err.println(LoadReport.tickHeading());
            Measurement measurement =
                    Measurement.of(spec.settings(), drive(spec, tick -> System.err.println(LoadReport.tick(tick))));
            System.out.print(LoadReport.summary(target, spec.settings(), measurement));
            if (json != null) {
                RunFolder.writeAtomically(json, LoadReport.json(measurement).getBytes(UTF_8));
            }
            return interruption.exitWith(measurement.requests().ok() > 0 ? Commands.DONE : Commands.FAILED);
        }
    }

    private LoadResult drive(LoadSpec spec, Consumer<Tick> onTick) {
        try (Generator generator = new Generator(spec)) {
            generator.awaitConnections();
            var unused = stop.thenRun(generator::stop);
            return generator.run(System.nanoTime() + Generator.NOTICE.toNanos(), onTick);
        }
    }

    private LoadSpec spec(Endpoint target) {
        Settings given = flags.given();
        Settings settings = given.with(Keys.PATH, Choices.CallPath.DIRECT);
        Combinations.whyNot(settings).ifPresent(reason -> {
            throw new BadInputException(reason);
        });
        boolean http = target.scheme() == Endpoint.Scheme.HTTP;
        int addresses = target.resolve().size();
        refuseIf(duration != null && requests != null, "give -d or -n, not both");
        refuseIf(given.has(Keys.ARRIVAL) && !settings.isOpenLoop(), "--arrival needs --rate");
        refuseIf(
                http && given.has(Keys.PAYLOAD),
                "--payload is for RPC URLs; a consumer takes the size from its route, such as string100k");
        refuseIf(
                target.scheme() != Endpoint.Scheme.THRIFT && given.has(Keys.PROTOCOL),
                "--protocol is for thrift:// URLs");
        if (addresses > settings.get(Keys.CONCURRENCY)) {
            System.err.printf("warning: %s has %d addresses; raise -c to reach them all%n", target.host(), addresses);
        }
        Integer total = requests == null ? null : Commands.flag("-n", Syntax.count(1, Integer.MAX_VALUE), requests);
        Duration window = duration == null
                ? DEFAULT_DURATION
                : Commands.flag("-d", Syntax.time(Duration.ofMillis(1), Units.MAX_TIME), duration);
        return new LoadSpec(
                settings,
                List.of(target),
                Duration.ZERO,
                total == null ? window : null,
                total,
                0,
                ThreadLocalRandom.current().nextInt(),
                false);
    }

    private static void checkWritable(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        refuseIf(
                folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder),
                "--json: there is no writable folder " + folder);
        refuseIf(
                Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS),
                "--json: " + file + " is not a regular file");
    }

    private static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new BadInputException(message);
        }
    }
}
