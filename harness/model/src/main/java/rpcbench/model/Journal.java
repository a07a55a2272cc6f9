package rpcbench.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.process.control.Sample;
import tools.jackson.core.JacksonException;

/**
 * Keeps a long trial on disk while it runs. Its totals so far are replaced in one file, and its seconds and samples,
 * which only grow, are added to another.
 */
public final class Journal {
    private static final String TOTALS = ".totals.json";
    private static final String SERIES = ".series.jsonl";

    private final Path totals;
    private final Path series;

    /** What has happened since the last entry. Each driver has a list of ticks, and each process one of samples. */
    public record Entry(List<List<Tick>> ticks, Map<String, List<Sample>> samples) {}

    private Journal(Path folder, String id) {
        totals = folder.resolve(id + TOTALS);
        series = folder.resolve(id + SERIES);
    }

    static Journal of(Path root, String id) {
        return new Journal(root.resolve("journals"), id);
    }

    /** Adds the entry, then replaces the totals with a record that has no ticks or samples. */
    public void add(Entry entry, TrialRecord soFar) {
        try {
            Files.createDirectories(series.getParent());
            Files.writeString(
                    series,
                    Json.MAPPER.writeValueAsString(entry) + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND,
                    StandardOpenOption.DSYNC);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RunFolder.writeAtomically(totals, Json.MAPPER.writeValueAsBytes(soFar));
    }

    public void remove() {
        if (!Files.exists(totals) && !Files.exists(series)) {
            return;
        }
        try {
            Files.deleteIfExists(totals);
            Files.deleteIfExists(series);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The trials that never ended, as far as they got. */
    static List<TrialRecord> recover(Path root, Consumer<String> damaged) {
        List<Path> files = RunFolder.list(root.resolve("journals"), "cell-[a-z\\d-]+" + Pattern.quote(TOTALS));
        Function<Path, TrialRecord> reader = file -> {
            TrialRecord trial = RunFolder.parse(file, TrialRecord.class);
            return of(root, trial.id()).withSeries(trial);
        };
        return RunFolder.readEach(files, reader, damaged).stream()
                .filter(trial -> trial.processes().stream()
                        .allMatch(process -> process.window().size() > 1))
                .toList();
    }

    private TrialRecord withSeries(TrialRecord trial) {
        List<Entry> entries = entries();
        List<List<Tick>> ticks = IntStream.range(0, trial.drivers().size())
                .mapToObj(share -> entries.stream()
                        .flatMap(entry -> entry.ticks().get(share).stream())
                        .toList())
                .toList();
        List<ProcessRecord> processes = trial.processes().stream()
                .map(process -> {
                    List<Sample> samples = entries.stream()
                            .flatMap(entry -> entry.samples().getOrDefault(process.name(), List.of()).stream())
                            .toList();
                    return new ProcessRecord(
                            process.name(),
                            process.role(),
                            process.host(),
                            samples,
                            process.residentBytes(),
                            process.trialCalls(),
                            process.trialFailures(),
                            process.trialRejected());
                })
                .toList();
        return new TrialRecord(
                trial.cell(),
                trial.fork(),
                trial.round(),
                trial.launch(),
                trial.startMillis(),
                null,
                trial.drivers(),
                ticks,
                processes,
                trial.hosts(),
                trial.extras());
    }

    /** A last line without its end was being written at the crash. */
    private List<Entry> entries() {
        try {
            String text = new String(Files.readAllBytes(series), UTF_8);
            return text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .map(line -> Json.MAPPER.readValue(line, Entry.class))
                    .toList();
        } catch (IOException | JacksonException e) {
            throw new BadInputException(series + " is damaged: " + FailureKind.describe(e));
        }
    }
}
