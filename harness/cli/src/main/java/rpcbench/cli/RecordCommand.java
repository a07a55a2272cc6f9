package rpcbench.cli;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.core.Units;
import rpcbench.core.settings.Syntax;
import rpcbench.load.record.CallQueue;
import rpcbench.load.record.ConnectionDecoder;
import rpcbench.load.record.DubboDecoder;
import rpcbench.load.record.HttpDecoder;
import rpcbench.load.record.LogFiles;
import rpcbench.load.record.RecordedApi;
import rpcbench.load.record.RecordedIdl;
import rpcbench.load.record.Recording;
import rpcbench.load.record.ThriftDecoder;
import rpcbench.load.service.ThriftEncoders;
import rpcbench.model.calls.CallsFile;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.process.control.PeerException;
import rpcbench.process.service.Commands;
import rpcbench.runner.record.RecordingRelay;

/** The {@code record} command. */
@Command(
        name = "record",
        description = "Writes a calls file from access logs, a HAR file or live traffic, for --calls to replay.",
        sortOptions = false)
final class RecordCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "URL",
            description =
                    "the service: thrift://, dubbo:// or http://. With --from, only for the command that is printed.")
    private @Nullable String url;

    @Option(
            names = "--from",
            arity = "1..*",
            paramLabel = "FILE",
            description = "an access log of Dubbo, nginx or Tomcat, or a browser's HAR file.")
    private List<Path> from = new ArrayList<>();

    @Option(
            names = "--listen",
            paramLabel = "PORT",
            description = "pass what arrives on this port to the URL, and record it. 0 takes a free port.")
    private @Nullable String listen;

    @Option(names = "--bind", paramLabel = "ADDR", description = "the address to listen on. Default: 127.0.0.1.")
    private @Nullable String bind;

    @Option(names = "--out", paramLabel = "FILE", description = "the calls file. Default: calls.jsonl.")
    private Path out = Path.of("calls.jsonl");

    @Option(names = "--idl", paramLabel = "FILE", description = "the service's Thrift IDL.")
    private @Nullable Path idl;

    @Option(names = "--include", paramLabel = "DIR", description = "a folder in which to look for included IDL files.")
    private List<Path> include = new ArrayList<>();

    @Option(
            names = "--api-jar",
            paramLabel = "FILE",
            description = "a jar with the Dubbo interface or its types, for typed calls in place of generic ones.")
    private List<Path> apiJars = new ArrayList<>();

    @Option(
            names = "--host",
            paramLabel = "NAME",
            description = "the host whose requests to take from a HAR file. Default: the one with the most.")
    private @Nullable String host;

    @Option(
            names = {"-n", "--requests"},
            paramLabel = "COUNT",
            description = "stop after this many calls. Default and limit: 2,000,000.")
    private String count = Integer.toString(CallsFile.MAX_CALLS);

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "stop listening after this time. Default: at Ctrl-C.")
    private @Nullable String duration;

    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            description = "stop before the file is larger than this. Default and limit: 512m.")
    private String maxSize = Units.formatSize(CallsFile.MAX_BYTES);

    @Override
    public Integer call() {
        checkFlags();
        Recording recording = new Recording(
                out,
                Commands.flag("-n", Syntax.count(1, CallsFile.MAX_CALLS), count),
                Commands.flag("--max-size", Syntax.size(1, CallsFile.MAX_BYTES), maxSize));
        RecordedApi api = new RecordedApi(apiJars);
        return from.isEmpty() ? fromRelay(recording, api) : fromFiles(recording, api);
    }

    private void checkFlags() {
        if (from.isEmpty() == (listen == null) || (listen != null && url == null)) {
            throw new BadInputException("give --from FILE, or the service's URL and --listen PORT");
        } else if (from.isEmpty() ? host != null : bind != null || duration != null || idl != null) {
            throw new BadInputException(
                    from.isEmpty() ? "--host is for --from" : "--bind, -d and --idl are for --listen");
        } else if (Files.isDirectory(out)
                || !Files.isWritable(
                        Files.exists(out)
                                ? out
                                : Objects.requireNonNull(out.toAbsolutePath().getParent()))) {
            throw new BadInputException("--out: " + out + " is not a file that can be written");
        }
        Stream.of(from, apiJars, Stream.ofNullable(idl).toList())
                .flatMap(List::stream)
                .forEach(input -> {
                    try {
                        if (!Files.exists(input)) {
                            throw new BadInputException(input + ": cannot be read: no such file");
                        } else if (Files.exists(out) && Files.isSameFile(input, out)) {
                            throw new BadInputException("--out would replace " + input + ", which is to be read");
                        }
                    } catch (IOException e) {
                        throw new BadInputException(input + ": cannot be read: " + e.getMessage());
                    }
                });
    }

    private int fromFiles(Recording recording, RecordedApi api) {
        LogFiles logs = new LogFiles(recording, api, host);
        try (recording) {
            from.forEach(logs::read);
        }
        RecordingText text = new RecordingText(recording, out);
        if (recording.statistics().calls() == 0) {
            throw new BadInputException((from.size() == 1 ? from.get(0) + ": the file has" : "the files have")
                    + " no call that can be replayed. record reads Dubbo's access log, the common and combined formats, and HAR\n"
                    + text.leftOut(0));
        }
        // A log's own address is often that of production, which a pasted command must not load.
        String logged = logs.server().orElseThrow();
        String local = logged.matches("\\w+://(127\\.[\\d.]+|localhost|\\[::1])(:\\d+)?")
                ? logged
                : logged.startsWith("dubbo")
                        ? "dubbo://127.0.0.1" + logged.substring(logged.lastIndexOf(':'))
                        : "http://127.0.0.1:8080";
        System.out.print(text.summary(0));
        System.out.print(text.replay(Objects.requireNonNullElse(url, local), url == null, schemaFlags()));
        return Commands.DONE;
    }

    private int fromRelay(Recording recording, RecordedApi api) {
        Endpoint server = Endpoint.parse(Objects.requireNonNull(url));
        Duration limit = duration == null
                ? Units.MAX_TIME
                : Commands.flag("-d", Syntax.time(Duration.ofMillis(1), Units.MAX_TIME), duration);
        RecordedIdl thrift = thrift(server);
        CallQueue calls = new CallQueue(recording);
        Supplier<ConnectionDecoder> decoders = () -> thrift != null
                ? new ThriftDecoder(calls, thrift)
                : server.scheme() == Endpoint.Scheme.DUBBO ? new DubboDecoder(calls, api) : new HttpDecoder(calls);
        String address = Objects.requireNonNullElse(bind, Endpoint.LOOPBACK);
        InetSocketAddress own = new InetSocketAddress(
                Endpoint.addressesOf(address).get(0),
                Commands.flag("--listen", Syntax.count(0, 65_535), Objects.requireNonNull(listen)));
        InetSocketAddress upstream = reachable(server);
        AtomicBoolean stopped = new AtomicBoolean();
        try (Interruption interruption = new Interruption(() -> stopped.set(true))) {
            try (RecordingRelay relay = new RecordingRelay(own, upstream, calls, decoders)) {
                System.err.println("recording: ready on %s for %s; point the clients there, and end with Ctrl-C"
                        .formatted(new Endpoint(server.scheme(), address, relay.port()), server.authority()));
                Threads.waitFor(() -> stopped.get() || calls.isDone(), limit);
            }
            RecordingText text = new RecordingText(recording, out);
            System.out.print(text.summary(calls.undecodedBytes()));
            if (recording.statistics().calls() == 0) {
                return interruption.exitWith(Commands.FAILED);
            }
            List<String> flags = new ArrayList<>(schemaFlags());
            flags.addAll(thrift == null ? api.flags() : thrift.flags());
            System.out.print(
                    text.replay(new Endpoint(server.scheme(), server.host(), server.port()).toString(), false, flags));
            return interruption.exitWith(Commands.DONE);
        }
    }

    /** Absent for the other protocols that the relay can record. */
    private @Nullable RecordedIdl thrift(Endpoint server) {
        if (!Set.of(Endpoint.Scheme.THRIFT, Endpoint.Scheme.DUBBO, Endpoint.Scheme.HTTP)
                .contains(server.scheme())) {
            throw new BadInputException(
                    "the relay records thrift://, dubbo:// and http:// without TLS; for the others, record an access log with --from");
        } else if ((server.scheme() == Endpoint.Scheme.THRIFT) != (idl != null)) {
            throw new BadInputException(
                    idl == null
                            ? "a Thrift call can be read only with its IDL; give --idl FILE"
                            : "--idl is for thrift:// URLs; Thrift over HTTP is recorded as plain HTTP");
        } else if (server.scheme() != Endpoint.Scheme.DUBBO && !apiJars.isEmpty()) {
            throw new BadInputException("--api-jar is for dubbo:// URLs");
        }
        return idl == null
                ? null
                : new RecordedIdl(ThriftEncoders.idl(
                        new Target(Map.of(TargetKey.IDL, List.of(idl.toString())), List.of())
                                .with(
                                        TargetKey.INCLUDE,
                                        include.stream().map(Path::toString).toList())
                                .within(Path.of("")),
                        TargetFiles.onDisk()));
    }

    /** A name such as localhost may have an address on which the service does not listen. */
    private static InetSocketAddress reachable(Endpoint server) {
        String reason = "";
        for (InetSocketAddress address : Stream.concat(server.resolve().stream(), server.fallbackAddresses().stream())
                .toList()) {
            try (Socket probe = new Socket()) {
                probe.connect(address, 5000);
                return address;
            } catch (IOException e) {
                reason = FailureKind.describe(e);
            }
        }
        throw new PeerException(
                "nothing accepts connections at " + server.authority() + " (" + reason + "); start the service first");
    }

    private List<String> schemaFlags() {
        List<String> flags = new ArrayList<>();
        Stream.ofNullable(idl).forEach(file -> flags.addAll(List.of("--idl", file.toString())));
        include.forEach(folder -> flags.addAll(List.of("--include", folder.toString())));
        apiJars.forEach(jar -> flags.addAll(List.of("--api-jar", jar.toString())));
        return flags;
    }
}
