package rpcbench.load.service;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.load.protocol.RequestOrigins;
import rpcbench.load.protocol.Tls;
import rpcbench.load.variables.CsvTable;
import rpcbench.load.variables.Values;
import rpcbench.load.variables.Variables;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.service.CsvFile;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** A target's variables with the login behind them. One serves all the loads that a host makes of that target. */
record TargetData(Variables variables, Login login) {
    /** @param tls gives what the URL of a login needs */
    static TargetData of(Target target, TargetFiles sources, Function<Target, @Nullable Tls> tls) {
        Login login =
                new Login(target, () -> new SetupCall(setup(target, sources), sources, tls).send(target.endpoint()));
        CsvTable table = CsvFile.of(target, sources)
                .map(file -> new CsvTable(file, Runtime.getRuntime().maxMemory()))
                .orElse(null);
        if (table == null && (target.has(TargetKey.CSV_ONCE) || target.has(TargetKey.CSV_ENCODING))) {
            throw new BadInputException("csv-once and csv-encoding need csv");
        } else if (table != null) {
            Secrets.SCRUBBER.learnTable(table.file(), table::cells);
        }
        return new TargetData(Variables.of(target, sources, table, login.variables()), login);
    }

    /** The login call as a target of its own. It shares the variables and the certificates of the main one. */
    static Target setup(Target target, TargetFiles sources) {
        Map<TargetKey, List<String>> shared = Stream.of(
                        TargetKey.VARS, TargetKey.CACERT, TargetKey.INSECURE, TargetKey.CERT, TargetKey.KEY)
                .filter(target::has)
                .collect(Collectors.toMap(key -> key, target::all));
        Target call = new Target(shared, List.of())
                .with(TargetKey.CURL, target.all(TargetKey.SETUP))
                .expanded(sources);
        return TargetPreparer.isSecure(call)
                ? call
                : call.with(TargetKey.CERT, List.of()).with(TargetKey.KEY, List.of());
    }

    RequestOrigins origins(List<RequestSpec> requests) {
        return new RequestOrigins() {
            @Override
            public String hideValues(String message, long number) {
                return variables.hide(message, Values.of(number));
            }

            @Override
            public String describe(int index, long number) {
                RequestSpec request = requests.get(index);
                Optional<String> line = Optional.of(request.place()).filter(place -> place.matches(".*:\\d+"));
                Optional<String> row =
                        variables.row(Values.of(number)).filter(any -> RequestMix.usesColumn(request, variables));
                return Stream.concat(
                                Stream.concat(line.stream(), row.stream()).map(place -> place.replaceFirst(".*/", "")),
                                login.failure().map(reason -> "the login could not be renewed: " + reason).stream())
                        .collect(Collectors.joining("; "));
            }
        };
    }

    String hideSecrets(String text) {
        return login.hide(variables.hideSecrets(text));
    }
}
