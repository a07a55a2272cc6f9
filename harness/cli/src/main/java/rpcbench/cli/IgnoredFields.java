package rpcbench.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;

/** The flag for the parts of an answer that are not compared. */
final class IgnoredFields {
    @Option(
            names = "--ignore",
            paramLabel = "POINTER",
            description = "a field of the answers that may differ, such as /data/version or /items/*/rank.")
    private List<String> ignored = new ArrayList<>();

    /** Refuses one that is no JSON pointer. */
    List<String> pointers() {
        BadInputException.throwIfAny(ignored.stream()
                .filter(field -> !field.isEmpty() && !field.startsWith("/"))
                .map(field -> "--ignore takes a JSON pointer, which begins with a slash, such as /data/version; got "
                        + Words.quote(field))
                .toList());
        return List.copyOf(ignored);
    }
}
