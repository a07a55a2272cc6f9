package rpcbench.load.saved;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import rpcbench.model.LoadResult;
import rpcbench.model.file.TextFile;
import rpcbench.wire.BadInputException;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Settings;

/**
 * One result that ab or wrk printed.
 *
 * @param settings only those that its text shows
 */
public record SavedResult(Settings settings, LoadResult result) {
    private static final int MAX_BYTES = 16 << 20;

    /**
     * Refuses a file that holds no result. A part of one that gives no rate is passed over, with a warning.
     *
     * @param name what its results are called, before their line numbers
     */
    public static List<SavedResult> read(Path file, String name, Consumer<String> warnings) {
        List<SavedResult> results = new ArrayList<>();
        for (ToolOutput printout : ToolOutput.split(name, TextFile.read(file, MAX_BYTES))) {
            OutputFigures reading =
                    printout.tool() == Choices.DriverKind.AB ? AbFigures.of(printout) : WrkFigures.of(printout);
            reading.saved()
                    .ifPresentOrElse(
                            results::add,
                            () -> warnings.accept(printout.source()
                                    + (printout.has(OutputLine.AB_ABORTED)
                                            ? ": ab gave up before it printed a result"
                                            : ": this part has no rate, nor a count and a time")
                                    + ", and is left out"));
        }
        if (results.isEmpty()) {
            throw new BadInputException(
                    file
                            + ": no ab or wrk result was found; one needs \"Requests per second\" or \"Requests/sec\", or a count of requests and their time");
        }
        return results;
    }
}
