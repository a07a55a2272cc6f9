package rpcbench.runner.rank;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rpcbench.analysis.SustainedLoad;
import rpcbench.analysis.SustainedRace;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.Units;
import rpcbench.model.CheckLoad;
import rpcbench.runner.schedule.CheckStep;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;

/** The sustained load that a race of started services gets, beside its rounds. */
record RaceChecks(RunRecords records, Schedule.Fork running) {
    /** The least that any choice needs. It comes before the rounds, while all the rivals are still running, and warms them further. */
    Optional<Step> first() {
        return questions()
                .map(rivals -> live(rivals.cells()))
                .filter(cells -> cells.size() > 1 && running.number() == 1)
                .filter(cells -> SustainedLoad.of(records.run(), cells.subList(0, 2), 0, false)
                        .isShort())
                .findFirst()
                .map(cells -> CheckStep.sustained(records, cells, running.number(), CheckLoad.TOGETHER));
    }

    /** What a doubt about a leader calls for. Each question may spend the usual load and twice the race's budget on it. */
    Optional<Step> settling() {
        double allowed = (double) questions().count()
                * (SustainedLoad.usualSeconds(records.plan())
                        + 2 * Units.seconds(records.plan().budget()));
        return questions()
                .filter(rivals -> SustainedLoad.secondsSpent(records.run()) < allowed)
                .flatMap(rivals -> new SustainedRace(records.run(), rivals, Jvms.of(records.run()), Set.of())
                        .unsettled().entrySet().stream())
                .filter(need -> live(need.getValue()).size() > 1
                        && live(need.getValue()).contains(need.getValue().get(0)))
                .findFirst()
                .map(need -> CheckStep.sustained(records, live(need.getValue()), running.number(), need.getKey()));
    }

    private Stream<Rivals> questions() {
        return Rivals.of(records.plan()).stream()
                .filter(rivals -> SustainedRace.appliesTo(records.plan(), rivals.cells()));
    }

    private List<Integer> live(List<Integer> cells) {
        return cells.stream()
                .filter(cell -> running.cells().contains(cell) && !records.hasFailedInAnyFork(cell))
                .toList();
    }
}
