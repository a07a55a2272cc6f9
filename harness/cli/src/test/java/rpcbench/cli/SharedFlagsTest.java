package rpcbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rpcbench.model.service.TargetKey;

/** Every command that makes load has every shared flag, but for the exceptions that are listed here with their reasons. */
class SharedFlagsTest {
    private static final List<String> OF_THE_SERVICE = Stream.concat(
                    Arrays.stream(TargetKey.values()).flatMap(key -> key.flags().stream()),
                    Stream.of("--url --payload --shape --timeout --protocol --serialization --set --hosts".split(" ")))
            .toList();
    private static final List<String> OF_THE_LOAD =
            List.of("-c --rate --stages --arrival --abort-on --retries --pipeline --threads --keep-alive -d -n --warmup"
                    .split(" "));
    private static final List<String> OF_THE_RESULT = List.of("--out", "--json", "--junit", "--markdown");
    private static final List<String> OF_THE_RUN =
            List.of("--profile", "--dry-run", "--metrics-port", "--metrics-bind");
    private static final List<String> ALL = Stream.of(OF_THE_SERVICE, OF_THE_LOAD, OF_THE_RESULT, OF_THE_RUN)
            .flatMap(List::stream)
            .toList();

    private record Lack(String command, String reason, List<String> flags) {}

    private static final List<Lack> EXCEPTIONS = List.of(
            new Lack(
                    "capacity",
                    "the search chooses each step's rate and length",
                    List.of("--rate", "--stages", "-d", "-n")),
            new Lack(
                    "choose",
                    "it calls no service of the user's",
                    without(
                            OF_THE_SERVICE,
                            "--payload",
                            "--shape",
                            "--timeout",
                            "--protocol",
                            "--serialization",
                            "--set",
                            "--hosts")),
            new Lack(
                    "choose",
                    "its race and its check set their own load",
                    without(OF_THE_LOAD, "-c", "--rate", "--threads", "--warmup")),
            new Lack(
                    "tune",
                    "the search chooses each window's load and length",
                    List.of("--rate", "--stages", "-d", "-n")),
            new Lack(
                    "rehearse",
                    "each event ends once it has its answer, and breaks the service on purpose",
                    List.of("--stages", "--abort-on", "-d", "-n")),
            new Lack("versus", "a verdict needs the same steady load in every round", List.of("--stages")),
            new Lack("hold", "it opens connections and makes no load", without(OF_THE_LOAD, "-c", "-d")),
            new Lack("hold", "it has no calls to explain", List.of("--pid", "--metrics")),
            new Lack(
                    "hold",
                    "it stores no run, and has no verdict",
                    Stream.concat(without(OF_THE_RESULT, "--json").stream(), OF_THE_RUN.stream())
                            .toList()),
            new Lack("doctor", "it only checks the hosts of a plan", without(ALL, "--set", "--hosts")),
            new Lack(
                    "methods",
                    "it makes no calls, and prints text",
                    without(
                            ALL,
                            ("--url --payload --shape --timeout --protocol --serialization -X --method --idl --include --transport --multiplex --sasl --api-jar"
                                            + " --interface --types --group --version --attachment --descriptor-set -H --header --var --http2 --tls --cacert --cert --key --insecure")
                                    .split(" ", -1))),
            new Lack("report", "it reads a stored run", without(ALL, "--json", "--junit", "--markdown")),
            new Lack(
                    "import",
                    "it reads saved output",
                    without(ALL, "--set", "--out", "--json", "--junit", "--markdown")),
            new Lack("compare", "it reads two stored runs", without(ALL, "--junit", "--markdown")),
            new Lack(
                    "record",
                    "it writes a calls file, and sends no load",
                    without(ALL, "--idl", "--include", "--api-jar", "-d", "-n", "--out")),
            new Lack("size", "it only calculates", without(ALL, "--json", "--rate", "--timeout")));

    static Set<String> commands() {
        return Main.commandLine().getSubcommands().keySet();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void aCommandLacksOnlyTheFlagsThatAreListedForIt(String command) {
        Set<String> has = Main.commandLine()
                .getSubcommands()
                .get(command)
                .getCommandSpec()
                .optionsMap()
                .keySet();

        assertThat(ALL.stream().filter(flag -> !has.contains(flag)))
                .containsExactlyInAnyOrderElementsOf(EXCEPTIONS.stream()
                        .filter(lack -> lack.command().equals(command))
                        .flatMap(lack -> lack.flags().stream())
                        .toList());
    }

    private static List<String> without(List<String> flags, String... others) {
        return flags.stream().filter(flag -> !List.of(others).contains(flag)).toList();
    }
}
