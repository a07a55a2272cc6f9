package rpcbench.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import rpcbench.load.methods.MethodCatalog;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.process.service.Commands;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ShellQuoting;

/** The {@code methods} command. */
@Command(
        name = "methods",
        description =
                "Lists a service's methods. With --method, prints a command that calls that one with sample data.",
        sortOptions = false)
final class MethodsCommand implements Callable<Integer> {
    /** Those that describe a service or the way to reach it. The printed command gets them too. */
    private static final Set<TargetKey> OFFERED = EnumSet.of(
            TargetKey.METHOD,
            TargetKey.IDL,
            TargetKey.INCLUDE,
            TargetKey.TRANSPORT,
            TargetKey.MULTIPLEX,
            TargetKey.SASL,
            TargetKey.API_JAR,
            TargetKey.INTERFACE,
            TargetKey.TYPES,
            TargetKey.GROUP,
            TargetKey.VERSION,
            TargetKey.ATTACHMENTS,
            TargetKey.DESCRIPTOR_SET,
            TargetKey.HEADERS,
            TargetKey.VARS,
            TargetKey.HTTP2,
            TargetKey.TLS,
            TargetKey.CACERT,
            TargetKey.CERT,
            TargetKey.KEY,
            TargetKey.INSECURE);

    final ServiceFlags service = ServiceFlags.only(OFFERED);

    @Parameters(
            arity = "0..1",
            paramLabel = "URL",
            description =
                    "where the service is. A grpc:// server or a registry is asked what it has; any other needs --idl or --api-jar.")
    private @Nullable String url;

    @Override
    public Integer call() {
        Target given = service.asTyped(url);
        Target located = given.within(Path.of(""));
        Credentials.learn(located);
        MethodCatalog catalog = new MethodCatalog(located, TargetFiles.onDisk());
        if (!given.has(TargetKey.METHOD)) {
            catalog.listing().forEach(line -> System.out.println(printable(line)));
            System.err.println("For a command that calls one of them, add --method NAME.");
            return Commands.DONE;
        }
        List<Map<TargetKey, List<String>>> calls = catalog.calls();
        for (Map<TargetKey, List<String>> call : calls) {
            Map<TargetKey, List<String>> options = new HashMap<>(given.options());
            options.putIfAbsent(TargetKey.URL, List.of(catalog.url()));
            options.putAll(call);
            System.out.println(printable(ShellQuoting.join(command(new Target(options, List.of())))));
        }
        return Commands.DONE;
    }

    /** The data comes last, where it is easiest to change. */
    private List<String> command(Target target) {
        Path launcher = Installation.current()
                .home()
                .resolve("rpcbench")
                .toAbsolutePath()
                .normalize();
        Target masked = Credentials.masked(target);
        List<String> words = new ArrayList<>(List.of(
                launcher.equals(Path.of("rpcbench").toAbsolutePath()) ? "./rpcbench" : launcher.toString(),
                "load",
                masked.get(TargetKey.URL)));
        service.settings()
                .keys()
                .forEach(key -> words.addAll(
                        List.of("--" + key.name(), service.settings().text(key))));
        words.add("--once");
        Stream.concat(
                        OFFERED.stream().filter(key -> key != TargetKey.METHOD),
                        Stream.of(TargetKey.METHOD, TargetKey.DATA))
                .forEach(key -> masked.all(key).forEach(value -> {
                    words.add(key.flags().get(key.flags().size() - 1));
                    words.addAll(key.form() == TargetKey.Form.SWITCH ? List.of() : List.of(value));
                }));
        return words;
    }

    /** A name that comes from a server must not control the terminal. */
    private static String printable(String line) {
        return line.replaceAll("\\p{Cntrl}", "?");
    }
}
