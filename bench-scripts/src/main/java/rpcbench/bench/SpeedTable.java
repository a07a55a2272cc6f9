package rpcbench.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rpcbench.bench.Samples.Row;
import rpcbench.load.Driver;
import rpcbench.model.LoadSpec;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Endpoint;
import rpcbench.wire.Threads;
import rpcbench.wire.Units;
import rpcbench.wire.Words;
import rpcbench.wire.control.JvmSampler;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.control.Sample;
import rpcbench.wire.control.ServiceControl;
import rpcbench.wire.service.Commands;
import rpcbench.wire.settings.ServerKind;
import rpcbench.wire.settings.Settings;

/** Prints the table of {@code speed.sh}. This JVM runs on the clients' core, and the servers on another. */
public final class SpeedTable {
    private SpeedTable() {}

    private interface Measurement {
        List<Row> run() throws IOException;
    }

    /** Takes the launcher, nginx's port, a scratch folder, and the names of the rows to measure */
    public static void main(String[] arguments) throws IOException {
        boolean met = true;
        try (Programs programs = new Programs(Path.of(arguments[0]), Path.of(arguments[2]))) {
            Map<String, Measurement> known = measurements(programs, Integer.parseInt(arguments[1]));
            List<Measurement> chosen = Stream.of(arguments)
                    .skip(3)
                    .map(name -> known.get(Words.choose(name, known.keySet())))
                    .toList();
            System.out.println(
                    "| what | ours, microseconds of CPU for a call | against | ratio (95% interval) | target |");
            System.out.println("| --- | ---: | --- | --- | --- |");
            for (Measurement measurement : chosen) {
                for (Row row : measurement.run()) {
                    System.out.println(row.text());
                    met &= row.metTarget();
                }
            }
        } catch (BadInputException | PeerException e) {
            System.err.println(e.getMessage());
            met = false;
        }
        System.exit(met ? Commands.DONE : Commands.FAILED);
    }

    private static Map<String, Measurement> measurements(Programs programs, int nginxPort) {
        ServerRows servers = new ServerRows(programs);
        ClientRows clients = new ClientRows(programs, nginxPort);
        Map<String, Measurement> known = new LinkedHashMap<>();
        known.put("floor", servers::floor);
        known.put("none", servers::none);
        known.put("pipelined", servers::pipelined);
        known.put("large", servers::large);
        known.put("bare", servers::bare);
        known.put("http", clients::http);
        known.put("http2", clients::http2);
        known.put("thrift", clients::thrift);
        known.put("idl", clients::idl);
        known.put("variables", clients::variables);
        known.put("dubbo", () -> clients.dubbo(ServerKind.DUBBO, "1k"));
        known.put("dubbo-large", () -> clients.dubbo(ServerKind.DUBBO, "100k"));
        known.put("triple", () -> clients.dubbo(ServerKind.TRIPLE, "1k"));
        known.put("multiplexed", clients::multiplexed);
        known.put("garbage", () -> List.of(garbage(programs)));
        return known;
    }

    /** What this whole process allocates in the middle of one run of the generator. */
    private static Row garbage(Programs programs) {
        ControlledJvm server = programs.provider(Programs.NETTY, "none");
        LoadSpec spec = new LoadSpec(
                Settings.of(Map.of("concurrency", 32)),
                List.of(server.endpoint(Endpoint.Scheme.THRIFT)),
                Duration.ZERO,
                Duration.ofMillis(8500),
                null,
                0,
                1,
                false);
        JvmSampler sampler = new JvmSampler(thread -> false);
        try (Driver driver = Driver.of(spec, programs.scratch())) {
            Threads.start("load", () -> driver.drive(System.nanoTime()));
            List<Sample> samples = Stream.of(1, 2, 5)
                    .map(seconds -> {
                        Threads.sleep(Duration.ofSeconds(seconds));
                        return sampler.sample(
                                () -> server.as(ServiceControl.class).sample().calls());
                    })
                    .toList();
            Threads.sleep(Duration.ofSeconds(1));
            // The first sample is not used: it loads the classes that taking a sample needs.
            double bytes = (double) (samples.get(2).jvm().allocatedBytes()
                            - samples.get(1).jvm().allocatedBytes())
                    / (samples.get(2).calls().count() - samples.get(1).calls().count());
            return new Row(
                    "| generator's garbage, Thrift, 1k, 32 connections | %s bytes a request | | | under 1, %s |"
                            .formatted(Units.figure(bytes), bytes < 1 ? "met" : "MISSED"),
                    bytes < 1);
        }
    }
}
