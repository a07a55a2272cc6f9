package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import rpcbench.analysis.Analysis;
import rpcbench.core.Words;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostFacts;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.rank.RankRunner;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;

/** A plan in a run folder, which can be started again and again on fake hosts. */
final class FakeRun implements RunListener {
    final List<String> lines = new CopyOnWriteArrayList<>();
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final RunFolder folder;
    FakeHosts hosts = new FakeHosts();
    Function<Plan, GoalRunner> goal = RankRunner::of;
    Cluster cluster;

    /** Runs with each line of progress. */
    Consumer<String> onProgress = line -> {};

    /** The plan has a fixed seed, and no warm-up unless it asks for one. */
    FakeRun(Path scratch, String yaml) throws IOException {
        this(scratch, yaml, false);
    }

    FakeRun(Path scratch, String yaml, boolean flameGraphs) throws IOException {
        Path root = Files.createTempDirectory(scratch, "run");
        Path file = Files.writeString(
                root.resolve("plan.yaml"), yaml + "\nseed: 1\n" + (yaml.contains("warmup:") ? "" : "warmup: 0s\n"));
        Plan plan = PlanReader.of(file, List.of(), null).plan();
        folder = RunFolder.fresh(root.resolve("out"));
        List<HostFacts> facts = hosts.cluster(plan).agents().hosts().stream()
                .map(AgentConnection::facts)
                .toList();
        folder.save(new RunHeader(
                RunHeader.FORMAT,
                Instant.EPOCH,
                "run",
                "commit",
                Map.of(),
                plan,
                Map.of("g1-2g", "-Xmx2g", "g1-4g", "-Xmx4g"),
                flameGraphs,
                facts,
                Map.of(),
                List.of()));
    }

    Run run() {
        cluster = hosts.cluster(folder.header().plan());
        Schedule schedule = goal.apply(folder.header().plan()).schedule(this);
        new Runner(new RunRecords(folder, folder.read(this::warning)), schedule, cluster, List.of(), this).run();
        return folder.read();
    }

    /** Starts again, on hosts where nothing has failed. */
    Run resume() {
        ToDoubleFunction<Settings> throughput = hosts.throughput;
        hosts = new FakeHosts();
        hosts.throughput = throughput;
        onProgress = line -> {};
        return run();
    }

    /** Runs until a step has reported this many times, and stops as Ctrl-C does. */
    Run stopAfter(int steps) {
        AtomicInteger ended = new AtomicInteger();
        onProgress = line -> {
            if (line.matches("(?s)(trial|round) .*") && ended.incrementAndGet() == steps) {
                cluster.tasks().cancel();
            }
        };
        assertThatThrownBy(this::run).isInstanceOf(ParallelTasks.Cancelled.class);
        return folder.read();
    }

    void extend(String change) {
        folder.replace(folder.header().with(goal.apply(folder.header().plan()).extended(change)));
    }

    static List<String> statuses(Run run) {
        return Analysis.of(run).cells().stream()
                .map(cell -> Words.of(cell.status()))
                .toList();
    }

    @Override
    public void progress(String line) {
        lines.add(line);
        onProgress.accept(line);
    }

    @Override
    public void warning(String message) {
        warnings.add(message);
    }
}
