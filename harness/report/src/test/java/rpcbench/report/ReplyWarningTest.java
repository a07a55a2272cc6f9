package rpcbench.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rpcbench.model.ReportedFailures;

class ReplyWarningTest {
    @Test
    void itLeadsWhenMostRepliesFailedOrManyDifferFromTheRecording() {
        assertThat(ReplyWarning.of(new ReportedFailures("/code", 8551, 0, 0), 8552))
                .contains(new ReplyWarning(
                        "8,551 of the 8,552 replies that count as ok say in /code that the call failed.", true));
        assertThat(ReplyWarning.of(new ReportedFailures("/code", 0, 100, 30), 100))
                .contains(new ReplyWarning("30 of 100 replies differ in /code from what was recorded.", true));
        assertThat(ReplyWarning.of(new ReportedFailures("/code", 5, 100, 2), 100)
                        .map(ReplyWarning::leads))
                .contains(false);
        assertThat(ReplyWarning.of(new ReportedFailures("/code", 0, 100, 2), 100))
                .isEmpty();
    }
}
