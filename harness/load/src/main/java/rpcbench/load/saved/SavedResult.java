package rpcbench.load.saved;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadResult;
import rpcbench.model.file.TextFile;

/**
 * One result that ab or wrk printed.
 *
 * @param settings only those that its text shows
 */
public record SavedResult(Settings settings, LoadResult result) {
    public static final int MAX_BYTES = 16 << 20;

    /**
     * Refuses a file that holds no result. A result that gives no rate, or contradicts itself, is left out with a warning.
     *
     * @param name what its results are called, before their line numbers
     */
    public static List<SavedResult> read(Path file, String name, Consumer<String> warnings) {
        List<SavedResult> results = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        for (ToolOutput output : ToolOutput.split(name, TextFile.read(file, MAX_BYTES))) {
            OutputFigures figures =
                    output.tool() == Choices.DriverKind.AB ? AbFigures.of(output) : WrkFigures.of(output);
            Optional<String> untrusted = output.unreadFailures().stream()
                    .findFirst()
                    .map(line -> "line " + line + " seems to count failures, but is not written as the tool writes it")
                    .or(() -> SelfCheck.contradiction(figures));
            if (untrusted.isPresent()) {
                leftOut.add(output.source() + ": this result is left out, because " + untrusted.get());
                continue;
            }
            figures.saved()
                    .ifPresentOrElse(
                            results::add,
                            () -> warnings.accept(output.source()
                                    + (output.has(OutputLine.AB_ABORTED)
                                            ? ": ab gave up before it printed a result"
                                            : ": this part has no rate, nor a count and a time")
                                    + ", and is left out"));
        }
        if (results.isEmpty()) {
            BadInputException.throwIfAny(leftOut);
            throw new BadInputException(
                    file
                            + ": no ab or wrk result was found; one needs \"Requests per second\" or \"Requests/sec\", or a count of requests and their time");
        }
        leftOut.forEach(warnings);
        return results;
    }
}
