package rpcbench.runner.rehearse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.analysis.rehearse.Start;
import rpcbench.runner.RunListener;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;

/** Runs one instance at a time, since a start needs the machine to itself. The cells take turns. */
record RehearseSchedule(RunListener listener) implements Schedule {
    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        return records.cells().stream()
                .filter(cell -> !records.hasFailed(cell, 1))
                .map(cell -> new Rehearsal(records.run(), cell))
                .filter(rehearsal -> rehearsal.nextStart().isPresent())
                .min(Comparator.comparingInt(rehearsal -> rehearsal.allStarts().size()))
                .map(rehearsal -> new Fork(1, List.of(rehearsal.cell())));
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        Rehearsal rehearsal = new Rehearsal(records.run(), running.cells().get(0));
        Optional<Start> instance = rehearsal.startOf(records.lastLaunch());
        if (records.hasFailed(rehearsal.cell(), 1)) {
            return Optional.empty();
        } else if (instance.isEmpty()) {
            return rehearsal.nextStart().map(setup -> new StartStep(rehearsal, setup, listener));
        }
        return instance.filter(rehearsal::isUsable)
                .map(start -> rehearsal
                        .nextDelay()
                        .filter(delay -> start.health().stays())
                        .<Step>map(delay -> new DelayStep(rehearsal, delay))
                        .orElseGet(() -> new StopStep(rehearsal)));
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        Rehearsal rehearsal = new Rehearsal(records.run(), ended.cells().get(0));
        return Optional.of("  " + ((EventStep) ended).result(rehearsal));
    }

    @Override
    public boolean startsItsServices() {
        return true;
    }
}
