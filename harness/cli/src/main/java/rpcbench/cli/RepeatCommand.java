package rpcbench.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import rpcbench.core.Words;

/** The command line that repeats a run: what was typed, without the flags that only say where results go. */
final class RepeatCommand {
    private static final Set<String> OUTPUTS =
            Set.of("--out", "--json", "--junit", "--markdown", "--metrics-port", "--metrics-bind");

    private RepeatCommand() {}

    /** With the seed, so that the run is repeated in the same order. */
    static List<String> of(CommandLine command, long seed) {
        List<String> words = of(command);
        words.addAll(List.of("--set", "seed=" + seed));
        return words;
    }

    static List<String> of(CommandLine command) {
        List<String> words = new ArrayList<>(List.of("./rpcbench", command.getCommandName()));
        CommandLine.ParseResult parsed = command.getParseResult();
        parsed.matchedPositionalsSet()
                .forEach(argument -> argument.originalStringValues().forEach(words::add));
        for (OptionSpec flag : parsed.matchedOptionsSet()) {
            String name = flag.names()[0];
            if (flag.arity().max() == 0) {
                words.add(
                        name.startsWith("--no-") || !flag.negatable() || flag.<Boolean>getValue()
                                ? name
                                : "--no-" + name.substring(2));
            } else if (!OUTPUTS.contains(name)) {
                flag.originalStringValues().stream()
                        .filter(value ->
                                !(name.equals("--set") && Words.normalize(value).matches("seed-?=.*")))
                        .forEach(value -> words.addAll(List.of(name, value)));
            }
        }
        return words;
    }
}
