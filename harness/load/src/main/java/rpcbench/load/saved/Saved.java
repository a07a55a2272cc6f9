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
public record Saved(Settings settings, LoadResult result) {
    private static final int MAX_BYTES = 16 << 20;

    /**
     * Refuses a file that holds no result. A part of one that gives no rate is passed over, with a warning.
     *
     * @param name what its results are called, before their line numbers
     */
    public static List<Saved> read(Path file, String name, Consumer<String> warnings) {
        List<Saved> results = new ArrayList<>();
        for (Printout printout : Printout.split(name, TextFile.read(file, MAX_BYTES))) {
            Reading reading =
                    printout.tool() == Choices.DriverKind.AB ? AbReading.of(printout) : WrkReading.of(printout);
            reading.saved()
                    .ifPresentOrElse(
                            results::add,
                            () -> warnings.accept(printout.source()
                                    + (printout.has(Line.AB_ABORTED)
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
