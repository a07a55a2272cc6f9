package rpcbench.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.process.service.Commands;
import rpcbench.report.CapacityReport;
import rpcbench.report.Reports;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.RunListener;
import rpcbench.runner.RunSession;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ShellQuoting;

/** A run as the terminal shows it: progress on standard error, Ctrl-C to stop, and at the end the report and an exit code. */
final class TerminalRun implements RunListener {
    private final RunFolder folder;
    private final RunSession session;

    /** A call of the session that blocks until the run is over. */
    private interface Start {
        void run() throws IOException;
    }

    TerminalRun(PreparedPlan prepared, Installation installation, RunFolder folder) {
        this.folder = folder;
        session = new RunSession(prepared, installation, folder, this);
    }

    /** The folder that was asked for, or a new one in results/runs. */
    static RunFolder folder(@Nullable Path out, String planName) {
        String stamp = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                .format(LocalDateTime.now(ZoneId.systemDefault()));
        String name = planName.replaceAll("[^\\w-]+", "-");
        String stem = stamp + "-" + name.substring(0, Math.min(name.length(), 40));
        return RunFolder.fresh(
                out != null
                        ? out
                        : Stream.iterate(1, attempt -> attempt + 1)
                                .map(attempt -> Path.of("results", "runs", attempt == 1 ? stem : stem + "-" + attempt))
                                .filter(folder -> !Files.exists(folder))
                                .findFirst()
                                .orElseThrow());
    }

    /**
     * Returns the exit code.
     *
     * @param command the words that repeat the run
     * @param study adds to the header whatever the run's schedule needs
     * @param after given the analysis once the reports are written
     */
    int begin(List<String> command, boolean profile, UnaryOperator<RunHeader> study, Consumer<Analysis> after)
            throws IOException {
        return runAndReport(() -> session.begin(command, profile, study), after);
    }

    int resume(RunHeader header) throws IOException {
        return runAndReport(() -> session.resume(header), analysis -> {});
    }

    @Override
    public void progress(String line) {
        System.err.println(line);
    }

    @Override
    public void warning(String message) {
        System.err.println("warning: " + message);
    }

    /** When the disk is full, the report cannot be written, but it can still be shown. */
    private void printWhatIsStored() {
        if (folder.holdsRun()) {
            System.out.print(Reports.write(Analysis.of(folder.read(this::warning)), (name, text) -> {}));
            System.err.println(
                    "The run stopped because its folder cannot be written. Free some space, or move the folder, and finish it with: "
                            + resumeCommand());
        }
    }

    private String resumeCommand() {
        return ShellQuoting.join(
                List.of("./rpcbench", "run", "--resume", folder.root().toString()));
    }

    private int runAndReport(Start start, Consumer<Analysis> after) throws IOException {
        try (Interruption interruption = new Interruption(session::stop)) {
            try {
                start.run();
            } catch (UncheckedIOException cannotWrite) {
                printWhatIsStored();
                throw cannotWrite;
            }
            if (!folder.holdsRun()) {
                return interruption.exitWith(Commands.FAILED);
            }
            Analysis analysis = ReportCommand.rebuild(folder);
            after.accept(analysis);
            if (!analysis.isComplete()) {
                System.err.println("To finish it: " + resumeCommand());
            }
            boolean passes = analysis.capacities().isEmpty() || new CapacityReport(analysis).passes();
            return interruption.exitWith(
                    !session.loadWasStopped() && analysis.isComplete() && analysis.anyRequestSucceeded() && passes
                            ? Commands.DONE
                            : Commands.FAILED);
        }
    }
}
