package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.model.LoadSpec;
import rpcbench.model.Run;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.process.control.PeerException;

class InspectionsTest {
    private static final String WATCHED = "target: {url: 'http://127.0.0.1:1/', pid: 7}\nrounds: 3\n";

    @TempDir
    private Path scratch;

    private final List<LoadSpec> loads = new ArrayList<>();

    @Test
    void threadsAreDumpedOnlyAfterTheLastMeasuredWindowInALoadThatIsNotCounted() throws IOException {
        FakeRun fake = fake(WATCHED + "duration: 10s");

        Run run = fake.run();

        assertThat(fake.hosts.measured).hasSize(loads.size() + 1).containsOnlyOnce("idle dumps");
        assertThat(fake.hosts.measured.indexOf("idle dumps")).isEqualTo(loads.size() - 1);
        assertThat(run.trials())
                .allMatch(trial -> trial.drivers().get(0).seconds() == 10)
                .extracting(trial -> trial.extras()
                        .get(ServiceWatch.FIELD)
                        .orElseThrow()
                        .threads()
                        .size())
                .containsExactly(0, 0, 1);
    }

    @Test
    void aNumberOfRequestsIsNotExceeded() throws IOException {
        FakeRun fake = fake(WATCHED + "requests: 100");

        assertThat(fake.run().trials()).hasSize(3);
        assertThat(fake.hosts.measured).doesNotContain("idle dumps");
    }

    @Test
    void aFailureDuringTheDumpsLeavesTheResultsWhole() throws IOException {
        FakeRun fake = fake(WATCHED + "duration: 10s");
        fake.hosts.duringLoad = load -> {
            if (fake.hosts.measured.contains("idle dumps")) {
                throw new PeerException("the service has gone");
            }
        };

        assertThat(FakeRun.statuses(fake.run())).containsExactly("ok");
        assertThat(fake.warnings).singleElement().asString().contains("no thread dumps", "has gone");
    }

    @Test
    void theProcessOfALocalServiceIsOfferedAndNotAttachedTo() throws IOException {
        FakeRun fake = fake("target: 'http://127.0.0.1:8080/'\nrounds: 1\nduration: 1s");

        fake.run();

        assertThat(fake.lines).last().asString().contains("Process 4711 (java) serves that port", "--pid auto");
        assertThat(fake.hosts.measured).doesNotContain("idle dumps");
    }

    private FakeRun fake(String plan) throws IOException {
        FakeRun fake = new FakeRun(scratch, plan);
        fake.hosts.duringLoad = loads::add;
        return fake;
    }
}
