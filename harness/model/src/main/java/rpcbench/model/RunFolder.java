package rpcbench.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.HistogramLogWriter;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.model.file.WholeFile;
import rpcbench.model.plan.PlanWriter;
import rpcbench.model.plan.StoredCells;
import rpcbench.model.secrets.Secrets;
import rpcbench.process.control.PeerException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** A run on disk. Every file appears whole or not at all. */
public final class RunFolder {
    private static final String HEADER = "run.json";
    private static final String FLAMES = "flames";

    private final Path root;

    private final boolean created;
    private final boolean stores;

    private RunFolder(Path root, boolean created, boolean stores) {
        this.root = root;
        this.created = created;
        this.stores = stores;
    }

    /** For a run that is not kept. Nothing is written, and it never {@link #holdsRun}. */
    public static RunFolder none() {
        return new RunFolder(Path.of("/dev/null"), false, false);
    }

    /** Refuses a folder that holds anything, and proves that it can be written. Nothing is left in it. */
    public static RunFolder fresh(Path root) {
        try {
            boolean created = !Files.exists(root);
            Files.createDirectories(root);
            if (!list(root, "").isEmpty()) {
                String hint = Files.exists(root.resolve(HEADER)) ? ", or finish that run with --resume" : "";
                throw new BadInputException(
                        root + " is not empty, and a run never overwrites; choose another --out" + hint);
            }
            Files.delete(Files.createTempFile(root, "probe", null));
            return new RunFolder(root, created, true);
        } catch (IOException e) {
            throw new BadInputException("cannot write to " + root + ": "
                    + (e instanceof FileAlreadyExistsException ? "a file is in the way" : e.getMessage()));
        }
    }

    public static RunFolder existing(Path root) {
        if (!Files.isRegularFile(root.resolve(HEADER))) {
            throw new BadInputException(root + " is not a run folder: it has no " + HEADER);
        }
        return new RunFolder(root, false, true);
    }

    public Path root() {
        return root;
    }

    public boolean holdsRun() {
        return Files.isRegularFile(root.resolve(HEADER));
    }

    /** For a folder that was {@link #fresh}, whose run ended in an error before it had measured anything. */
    public void empty() throws IOException {
        if (stores) {
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** For a run that was refused before it began. */
    public void removeIfEmpty() throws IOException {
        if (created && list(root, "").isEmpty()) {
            Files.deleteIfExists(root);
        }
    }

    /** Keeps any other harness out of this folder meanwhile. The lock goes with the process, even after kill -9. */
    public void whileLocked(Runnable work) throws IOException {
        if (!stores) {
            work.run();
            return;
        }
        try (FileChannel channel =
                FileChannel.open(root.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (channel.tryLock() == null) {
                throw new BadInputException("another rpcbench is still writing to " + root);
            }
            work.run();
        }
    }

    public void save(RunHeader header) {
        if (holdsRun()) {
            throw new BadInputException("another run has begun in " + root + "; choose another --out");
        }
        replace(header);
    }

    /** For a run that is extended. */
    public void replace(RunHeader header) {
        if (!stores) {
            return;
        } else if (!header.hosts().isEmpty()) {
            write("plan.yaml", PlanWriter.yaml(header.plan()));
        }
        write(HEADER, Json.pretty(header));
    }

    public void save(LaunchRecord launch) {
        write("launches/launch-" + launch.launch() + ".json", Json.MAPPER.writeValueAsString(launch));
    }

    /** The log repeats the record's histograms, one for each driver, for HdrHistogram's own tools. */
    public void save(TrialRecord trial) {
        if (!stores) {
            return;
        }
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        HistogramLogWriter writer = new HistogramLogWriter(log);
        writer.outputLogFormatVersion();
        writer.outputStartTime(trial.startMillis());
        writer.outputLegend();
        trial.drivers()
                .forEach(driver -> writer.outputIntervalHistogram(
                        0, driver.seconds(), driver.latency().histogram()));
        writer.close();
        write("trials/" + trial.id() + ".hlog", log.toByteArray());
        write("trials/" + trial.id() + ".json", Json.MAPPER.writeValueAsString(trial));
        if (trial.failure() == null) {
            Journal.of(root, trial.id()).remove();
        }
    }

    public void save(TurnRound round) {
        write("turns/" + round.id() + ".json", Json.MAPPER.writeValueAsString(round));
    }

    public void saveCheck(TrialRecord trial) {
        write("checks/" + trial.id() + ".json", Json.MAPPER.writeValueAsString(trial));
    }

    public Journal journal(int cell, int fork, int round) {
        return Journal.of(root, TrialRecord.id(cell, fork, round));
    }

    public void saveFlameGraph(int cell, String process, String html) {
        write(String.format(Locale.ROOT, "%s/cell-%03d-%s.html", FLAMES, cell, process), html);
    }

    public void write(String name, String text) {
        write(name, text.getBytes(UTF_8));
    }

    public void write(String name, byte[] bytes) {
        Path target = root.resolve(name).toAbsolutePath().normalize();
        if (!target.startsWith(root.toAbsolutePath().normalize())) {
            throw new PeerException("a host named a file outside the run folder: " + name);
        }
        if (stores) {
            writeAtomically(target, bytes);
        }
    }

    /** Every result and report is written here, as UTF-8 text without secrets. */
    public static void writeAtomically(Path target, byte[] bytes) {
        WholeFile.write(
                target, Secrets.SCRUBBER.scrubFile(new String(bytes, UTF_8)).getBytes(UTF_8));
    }

    public RunHeader header() {
        Path file = root.resolve(HEADER);
        ObjectNode json = parse(file, ObjectNode.class);
        int format = json.path("format").asInt(0);
        if (format < 1 || format > RunHeader.FORMAT) {
            throw new BadInputException(
                    "%s has format %d, and this release reads up to %d".formatted(root, format, RunHeader.FORMAT));
        }
        RunHeader stored = readOrRefuse(
                file, () -> Json.MAPPER.treeToValue(format == 1 ? Format1.migrate(json) : json, RunHeader.class));
        // An imported cell holds only what the saved output said, and no default is known to be true of it.
        return stored.hosts().isEmpty() ? stored : stored.with(StoredCells.migrate(stored.plan()));
    }

    /** Refuses a run that has a damaged file. */
    public Run read() {
        return read(damage -> {
            throw new BadInputException(damage);
        });
    }

    /** Leaves out each damaged record, and tells the argument of it. */
    public Run read(Consumer<String> damaged) {
        RunHeader header = header();
        Consumer<String> leftOut = why -> damaged.accept(
                why + ". Its figures are left out; to measure them again: ./rpcbench run --resume " + root);
        List<TrialRecord> trials = parseAll("trials", TrialRecord.class, leftOut);
        Stream<TrialRecord> cutShort = Journal.recover(root, leftOut).stream()
                .filter(part -> trials.stream()
                        .noneMatch(
                                whole -> whole.failure() == null && whole.id().equals(part.id())));
        return new Run(
                header,
                parseAll("launches", LaunchRecord.class, leftOut),
                Stream.concat(trials.stream(), cutShort).toList(),
                list(root.resolve(FLAMES), "cell-\\d{3}-.*\\.html").stream()
                        .map(file -> file.getFileName().toString())
                        .collect(Collectors.groupingBy(
                                name -> Integer.parseInt(name.substring(5, 8)),
                                Collectors.mapping(name -> FLAMES + "/" + name, Collectors.toList()))),
                parseAll("turns", TurnRound.class, leftOut),
                parseAll("checks", TrialRecord.class, leftOut));
    }

    private <T> List<T> parseAll(String folder, Class<T> type, Consumer<String> damaged) {
        return readEach(
                list(root.resolve(folder), "(cell|launch)-[a-z\\d-]+\\.json"), file -> parse(file, type), damaged);
    }

    static <T> List<T> readEach(List<Path> files, Function<Path, T> reader, Consumer<String> damaged) {
        List<T> records = new ArrayList<>();
        for (Path file : files) {
            try {
                records.add(reader.apply(file));
            } catch (BadInputException e) {
                damaged.accept(String.valueOf(e.getMessage()));
            }
        }
        return records;
    }

    static <T> T parse(Path file, Class<T> type) {
        return readOrRefuse(file, () -> Json.MAPPER.readValue(file, type));
    }

    private static <T> T readOrRefuse(Path file, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (JacksonException e) {
            throw new BadInputException(file + " is damaged: " + FailureKind.describe(e));
        }
    }

    /** An empty pattern takes every file. */
    static List<Path> list(Path folder, String pattern) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file ->
                            pattern.isEmpty() || file.getFileName().toString().matches(pattern))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
