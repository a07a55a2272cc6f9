package rpcbench.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rpcbench.bench.Forks.Measurement;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.core.settings.ServerKind;
import rpcbench.process.control.PeerException;
import rpcbench.process.service.Commands;

/** Prints the table of {@code speed.sh}. This JVM runs on the clients' core, and the servers on another. */
public final class SpeedTable {
    private static final String GARBAGE = "garbage";

    private SpeedTable() {}

    /** Takes the launcher, nginx's port, a scratch folder, and the names of the rows to measure */
    public static void main(String[] arguments) throws IOException {
        boolean met;
        try (Programs programs = new Programs(Path.of(arguments[0]), Path.of(arguments[2]))) {
            Map<String, Measurement> known = measurements(programs, Integer.parseInt(arguments[1]));
            List<String> allowed =
                    Stream.concat(known.keySet().stream(), Stream.of(GARBAGE)).toList();
            List<String> names = Stream.of(arguments)
                    .skip(3)
                    .map(name -> Words.choose(name, allowed))
                    .toList();
            List<Row> rows = measure(
                    names.stream()
                            .filter(known::containsKey)
                            .map(known::get)
                            .map(Forks::new)
                            .toList(),
                    programs);
            System.out.println(Row.HEADING);
            rows.forEach(row -> System.out.println(row.text()));
            met = rows.stream().allMatch(Row::metTarget);
            if (names.contains(GARBAGE)) {
                met &= Garbage.measure(programs);
            }
        } catch (BadInputException | PeerException e) {
            System.err.println(e.getMessage());
            met = false;
        }
        System.exit(met ? Commands.DONE : Commands.FAILED);
    }

    /** Goes through the whole table once for each fork, so that a row's forks also see the machine at different times. */
    private static List<Row> measure(List<Forks> table, Programs programs) throws IOException {
        while (table.stream().anyMatch(Forks::needsMore)) {
            for (Forks forks : table) {
                if (forks.needsMore()) {
                    forks.runNext();
                }
            }
            programs.stopProviders();
        }
        return table.stream().flatMap(forks -> forks.rows().stream()).toList();
    }

    private static Map<String, Measurement> measurements(Programs programs, int nginxPort) {
        ServerRows servers = new ServerRows(programs);
        ClientRows clients = new ClientRows(programs, nginxPort);
        Map<String, Measurement> known = new LinkedHashMap<>();
        known.put("floor", servers::floor);
        known.put("none", servers::none);
        known.put("pipelined", servers::pipelined);
        known.put("large", servers::large);
        known.put("workers", servers::workers);
        known.put("virtual", servers::virtual);
        known.put("bare", servers::bare);
        known.put("http", clients::http);
        known.put("http2", clients::http2);
        known.put("thrift", clients::thrift);
        known.put("idl", clients::idl);
        known.put("variables", clients::variables);
        known.put("replay", clients::replay);
        known.put("expect", clients::expect);
        known.put("dubbo", () -> clients.dubbo(ServerKind.DUBBO, "1k"));
        known.put("dubbo-large", () -> clients.dubbo(ServerKind.DUBBO, "100k"));
        known.put("triple", () -> clients.dubbo(ServerKind.TRIPLE, "1k"));
        known.put("multiplexed", clients::multiplexed);
        return known;
    }
}
