package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.rank.Race;
import rpcbench.analysis.rank.Standing;
import rpcbench.analysis.rank.Standing.Next;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;

class RaceTest {
    private static final String[] THREE = {"server=hsha", "server=netty", "server=dubbo"};

    @Test
    void aCellFarBehindIsDroppedWhileCloseOnesGoOn() {
        TurnRuns race = new TurnRuns(THREE);
        assertThat(race.standing().racing()).containsExactly(0, 1, 2);

        Standing standing = race.rounds(6, 0.04, 10_000, 10_100, 5000).standing();

        assertThat(standing.racing()).containsExactly(1, 0);
        assertThat(standing.dropped()).containsExactly(2);
        assertThat(standing.decided()).isFalse();
        assertThat(standing.next()).isEqualTo(Next.ROUND);
    }

    @Test
    void aClearLeadEndsTheRaceAndItIsCompleteOnceEachCellHasAWindow() {
        TurnRuns race = new TurnRuns(THREE).rounds(4, 0.01, 10_000, 7000, 5000);
        assertThat(Race.of(race.windows().run()).isOver()).isFalse();
        assertThat(Race.of(race.rounds(1, 0.01, 10_000, 7000, 5000).run()).isOver())
                .isTrue();
        assertThat(race.analysis().isComplete()).isTrue();
        assertThat(new TurnRuns(THREE)
                        .rounds(5, 0.01, 10_000, 7000, 5000)
                        .analysis()
                        .isComplete())
                .isFalse();
    }

    @Test
    void aGapThatOneLuckyJvmCouldExplainNeedsFreshJvmsUnlessTheCellsShareTheirs() {
        TurnRuns servers = new TurnRuns("server=hsha", "server=netty").rounds(20, 0.005, 10_000, 9700);
        assertThat(servers.standing().next()).isEqualTo(Next.FORK);
        assertThat(servers.freshJvms().rounds(1, 0.005, 10_000, 9700).standing().next())
                .isEqualTo(Next.ROUND);

        Standing clients = new TurnRuns("path=consumer client=pooled", "path=consumer client=multiplexed")
                .rounds(20, 0.005, 10_000, 9700)
                .standing();
        assertThat(clients.next()).isEqualTo(Next.DONE);
        assertThat(clients.decided()).isTrue();
    }

    @Test
    void noRoundBeginsThatWouldPassTheBudget() {
        TurnRuns race = new TurnRuns(21, List.of(), "server=hsha", "server=netty").rounds(9, 0.1, 1000, 1000);
        assertThat(race.standing().next()).isEqualTo(Next.ROUND);
        assertThat(race.rounds(1, 0.1, 1000, 1000).standing().next()).isEqualTo(Next.DONE);
    }

    @Test
    void aCellWhoseTurnsNeverCountCannotKeepTheRaceGoing() {
        TurnRuns race = new TurnRuns(6, List.of(), "server=hsha", "server=netty");
        for (int round = 0; round < 3; round++) {
            race.add(List.of(new TurnRound.Part(0, 0, 0, 0), new TurnRound.Part(1, 5000, 0, 1)));
        }

        assertThat(race.standing().next()).isEqualTo(Next.DONE);
        assertThat(race.standing().decided()).isFalse();
    }

    @Test
    void theBestOfEachBatchMeetInOneLaunch() {
        TurnRuns race = new TurnRuns("server=hsha", "server=dubbo", "server=netty", "server=triple")
                .rounds(6, 0.01, 10_000, 4000, 0, 0);
        assertThat(race.standing().next()).isEqualTo(Next.FORK);
        assertThat(race.standing().racing()).containsExactly(2, 3, 0);
        assertThat(race.standing().decided()).isFalse();

        Standing both = race.freshJvms().rounds(6, 0.01, 0, 0, 11_000, 3000).standing();
        assertThat(both.next()).isEqualTo(Next.FORK);
        assertThat(both.racing()).containsExactly(2, 0);

        Standing met = race.freshJvms().rounds(6, 0.01, 12_000, 0, 10_000, 0).standing();
        assertThat(met.next()).isEqualTo(Next.DONE);
        assertThat(met.leader()).hasValue(0);
    }

    @Test
    void aCellThatCrashedIsOutAndOneWithoutACountedTurnHasNoSample() {
        TrialRecord crash = new TrialRecord(
                0,
                1,
                1,
                1,
                0,
                new TrialRecord.Failure("died", null, false),
                List.of(),
                List.of(),
                List.of(),
                List.of());
        TurnRuns race = new TurnRuns(THREE).rounds(6, 0, 20_000, 10_000, 5000).add(crash);
        race.add(List.of(new TurnRound.Part(1, 0, 0, 0), new TurnRound.Part(2, 5000, 0, 1)));

        assertThat(race.standing().failed()).containsExactly(0);
        assertThat(race.standing().leader()).hasValue(1);
        assertThat(race.analysis().cells().get(1).total().throughput()).isBetween(9990.0, 10_010.0);
    }

    @Test
    void eachQuestionNamesOnlyTheConditionsThatTellItFromOthersLikeIt() {
        TurnRuns race = new TurnRuns(
                "server=hsha",
                "server=dubbo",
                "server=dubbo serialization=fastjson2",
                "server=hsha payload=100k",
                "server=dubbo payload=100k",
                "path=consumer client=pooled",
                "path=consumer client=per-call");

        assertThat(Rivals.of(race.run().header().plan()))
                .extracting(Rivals::question)
                .containsExactly("Which server, at 1k?", "Which server, at 100k?", "Which client?");
    }

    @Test
    void compareMakesOtherSettingsConditionsButNotThoseThatOnlyOneValueHas() {
        TurnRuns race = new TurnRuns(
                100,
                List.of("client"),
                "path=consumer server=hsha client=pooled pool-size=8",
                "path=consumer server=hsha client=pooled pool-size=64",
                "path=consumer server=hsha client=per-call",
                "path=consumer server=nonblocking client=pooled",
                "path=consumer server=nonblocking client=per-call");

        assertThat(Rivals.of(race.run().header().plan()))
                .extracting(Rivals::cells)
                .containsExactly(List.of(0, 1, 2), List.of(3, 4));
    }
}
