package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.decide.Rivals;

class RivalsTest {
    @Test
    void aKeyThatOneRivalLacksDoesNotPartItFromTheOther() {
        TurnRuns race = new TurnRuns(
                100,
                List.of("threads"),
                "server=hsha",
                "server=hsha threads=virtual",
                "server=dubbo",
                "server=dubbo threads=virtual");

        assertThat(Rivals.of(race.run().header().plan()))
                .extracting(Rivals::cells)
                .containsExactly(List.of(0, 1), List.of(2, 3));
    }
}
