package rpcbench.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import rpcbench.load.LoadMetrics;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.Tick;
import rpcbench.process.service.Commands;
import rpcbench.report.GoalReport;
import rpcbench.report.measure.LoadReport;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.RunListener;
import rpcbench.runner.RunSession;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ShellQuoting;

/** A run as the terminal shows it: progress on standard error, Ctrl-C to stop, and at the end the report and an exit code. */
final class TerminalRun implements RunListener {
    private final RunFolder folder;
    private final RunOutputs outputs;
    private final RunSession session;

    /** A call of the session that blocks until the run is over. */
    private interface Start {
        void run() throws IOException;
    }

    TerminalRun(PreparedPlan prepared, Installation installation, RunFolder folder, RunOutputs outputs) {
        this.folder = folder;
        this.outputs = outputs;
        session = new RunSession(prepared, Goals.runner(prepared.plan()), installation, folder, this);
    }

    /**
     * Returns the exit code.
     *
     * @param command the words that repeat the run
     */
    int begin(List<String> command, boolean flameGraphs) throws IOException {
        return runAndReport(() -> session.begin(command, flameGraphs));
    }

    int resume(RunHeader header) throws IOException {
        return runAndReport(() -> session.resume(header));
    }

    @Override
    public void progress(String line) {
        System.err.println(line);
    }

    @Override
    public void warning(String message) {
        System.err.println("warning: " + message);
    }

    @Override
    public void loadStarts() {
        System.err.println(LoadReport.tickHeading());
    }

    @Override
    public void tick(Tick second) {
        System.err.println(LoadReport.tick(second));
    }

    @Override
    public void reply(String text) {
        System.out.println(text.replaceAll("[\\p{Cntrl}&&[^\\n\\r\\t]]", "?"));
    }

    private int runAndReport(Start start) throws IOException {
        LoadMetrics served = outputs.metrics.serve(session::liveFigures);
        try (served;
                Interruption interruption = new Interruption(session::stop)) {
            try {
                start.run();
            } catch (UncheckedIOException cannotWrite) {
                printWhatIsStored();
                throw cannotWrite;
            }
            Optional<GoalReport> report = session.result().map(Goals::report);
            boolean passes = report.map(
                            each -> outputs.files.publish(each, folder).passes())
                    .orElse(false);
            if (folder.holdsRun() && !report.orElseThrow().isComplete()) {
                System.err.println("To finish it: " + resumeCommand());
            }
            return interruption.exitWith(passes ? Commands.DONE : Commands.FAILED);
        }
    }

    /** When the disk is full, the report cannot be written, but it can still be shown. */
    private void printWhatIsStored() {
        session.result().ifPresent(run -> {
            System.out.print(Goals.report(run).terminal());
            System.err.println(
                    "The run stopped because its folder cannot be written. Free some space, or move the folder, and finish it with: "
                            + resumeCommand());
        });
    }

    private String resumeCommand() {
        return ShellQuoting.join(
                List.of("./rpcbench", "run", "--resume", folder.root().toString()));
    }
}
