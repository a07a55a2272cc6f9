package rpcbench.report.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.Objective;
import rpcbench.report.Gate;
import rpcbench.report.HoldReport;

/** A load that was stopped early must not read like one that ran to its end. */
class UnfinishedLoadTest {
    @Test
    void aGateFailsThoughItsFiguresSoFarMeetTheObjective() {
        List<TermResult> terms =
                List.of(new TermResult(Objective.parse("p99<20ms").terms().get(0), 1));
        Gate gate = ObjectiveGate.ofUnfinished(terms, "it was interrupted");

        assertThat(ObjectiveGate.of(terms, true).passes()).isTrue();
        assertThat(gate.passes()).isFalse();
        assertThat(gate.terminal()).contains("interrupted").doesNotContainPattern("\\bmet\\b");
        assertThat(gate.junit()).contains("failures=\"1\"");
    }

    @Test
    void holdSaysThatItWasInterrupted() {
        Map<String, IdleConnectionCounts> hosts = Map.of("local", IdleConnectionCounts.NONE);

        assertThat(HoldReport.summary("t", hosts, false, true)).contains("interrupted");
        assertThat(HoldReport.json(hosts, true)).contains("stopped_because");
        assertThat(HoldReport.summary("t", hosts, false, false) + HoldReport.json(hosts, false))
                .doesNotContain("interrupted");
    }
}
