package rpcbench.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.saved.SavedResult;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.model.file.TextFile;
import rpcbench.model.imported.ImportGoal;
import rpcbench.model.plan.DecisionSpec;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.TargetFiles;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ShellQuoting;

/** The {@code import} command. */
@Command(name = "import", description = "Makes a run out of saved ab and wrk output.", sortOptions = false)
final class ImportCommand implements Runnable {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "text that holds one result or many.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", description = "the run folder. Default: a new one in results/runs.")
    private @Nullable Path out;

    @Option(names = "--together", description = "the results ran at once: total them as one cell.")
    private boolean together;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "a matrix key that the text does not show, or the run's name.")
    private Map<String, String> given = new LinkedHashMap<>();

    @Mixin
    private ResultFiles resultFiles = new ResultFiles();

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Override
    public void run() {
        String name = Objects.requireNonNullElse(given.remove("name"), "import");
        given.replaceAll((key, value) ->
                value.contains("://") ? Secrets.VARIABLES.remember(value, Credentials.maskUrl(value)) : value);
        Settings fromFlags = Settings.of(given);
        List<SavedResult> results = distinctFiles().stream()
                .flatMap(file ->
                        SavedResult.read(file, nameOf(file), warning -> System.err.println("warning: " + warning))
                                .stream())
                .toList();
        if (results.size() > Plan.MAX_CELLS) {
            throw new BadInputException(
                    "%s results are past the limit of %d".formatted(Units.count(results.size()), Plan.MAX_CELLS));
        }
        List<List<SavedResult>> cells =
                together ? List.of(results) : results.stream().map(List::of).toList();
        Plan plan = new Plan(
                name,
                cells.stream().map(cell -> settings(cell, fromFlags)).toList(),
                List.of(),
                1,
                1,
                null,
                null,
                null,
                Duration.ZERO,
                0,
                Hosts.NONE,
                Map.of(),
                DecisionSpec.FIXED,
                ImportGoal.GOAL);

        RunFolder folder = RunOutputs.folder(out, name);
        for (int cell = 0; cell < cells.size(); cell++) {
            folder.save(new TrialRecord(
                    cell,
                    1,
                    1,
                    cell,
                    0,
                    null,
                    cells.get(cell).stream().map(SavedResult::result).toList(),
                    List.of(),
                    List.of(),
                    List.of()));
        }
        folder.save(new RunHeader(
                RunHeader.FORMAT,
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                ShellQuoting.join(RepeatCommand.of(requireNonNull(spec).commandLine())),
                Installation.current().commit(),
                Map.of(),
                plan,
                Map.of(),
                false,
                List.of(),
                Map.of(),
                List.of()));
        resultFiles.publish(Goals.report(folder.read()), folder);
    }

    /** A file that is given twice is read once. A copy of another file is read, since two results can be equal. */
    private List<Path> distinctFiles() {
        List<Path> distinct = new ArrayList<>();
        Map<String, Path> byContent = new HashMap<>();
        for (Path file : files) {
            if (!Files.isRegularFile(file)) {
                // A pipe can be read only once.
                distinct.add(file);
                continue;
            }
            Path earlier = byContent.putIfAbsent(TargetFiles.digest(TextFile.bytes(file, SavedResult.MAX_BYTES)), file);
            if (earlier != null
                    && distinct.stream().filter(Files::isRegularFile).anyMatch(other -> isSameFile(file, other))) {
                System.err.println("warning: " + file + " is given twice, and is counted once");
                continue;
            } else if (earlier != null) {
                System.err.println("warning: " + file + " has the same content as " + earlier + "; both are counted");
            }
            distinct.add(file);
        }
        return distinct;
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The file's name, with as many of its folders as are needed to tell it from the other files. */
    private String nameOf(Path file) {
        Path whole = file.toAbsolutePath().normalize();
        List<Path> others = files.stream()
                .map(other -> other.toAbsolutePath().normalize())
                .filter(other -> !other.equals(whole))
                .toList();
        return IntStream.rangeClosed(1, whole.getNameCount())
                .mapToObj(names -> whole.subpath(whole.getNameCount() - names, whole.getNameCount()))
                .filter(ending -> others.stream().noneMatch(other -> other.endsWith(ending)))
                .findFirst()
                .orElse(whole)
                .toString();
    }

    /** Those that all its results share, then those that were given. */
    private static Settings settings(List<SavedResult> cell, Settings fromFlags) {
        Settings first = cell.get(0).settings();
        Settings settings = first.only(key -> cell.stream()
                .allMatch(saved ->
                        saved.settings().has(key) && saved.settings().text(key).equals(first.text(key))));
        for (Key<?> key : fromFlags.keys()) {
            settings = settings.withText(key, fromFlags.text(key));
        }
        if (fromFlags.has(Keys.CONSUMERS) && fromFlags.get(Keys.CONSUMERS) != cell.size()) {
            throw new BadInputException("--set: consumers is the number of results that ran --together");
        }
        return cell.size() > 1 ? settings.with(Keys.CONSUMERS, cell.size()) : settings;
    }
}
