package rpcbench.runner.schedule;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.decide.Rivals;
import rpcbench.model.TurnRound;

/** Fixed rounds in which the rivals of each question also take short turns, once they have had that round's windows. */
public final class FixedRoundsWithTurns implements Schedule {
    private final Schedule windows = new FixedRounds();

    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        Optional<Fork> ofTurns = IntStream.rangeClosed(1, records.plan().forks())
                .mapToObj(fork -> new Fork(
                        fork,
                        pendingTurns(records, new Fork(fork, records.cells()))
                                .flatMap(step -> step.cells().stream())
                                .distinct()
                                .sorted()
                                .toList()))
                .filter(fork -> !fork.cells().isEmpty())
                .findFirst();
        List<Fork> pending = Stream.concat(windows.nextFork(records).stream(), ofTurns.stream())
                .toList();
        return pending.stream()
                .map(Fork::number)
                .min(Integer::compare)
                .map(first -> new Fork(
                        first,
                        pending.stream()
                                .filter(fork -> fork.number() == first)
                                .flatMap(fork -> fork.cells().stream())
                                .distinct()
                                .sorted()
                                .toList()));
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        return pendingTurns(records, running)
                .map(Step.class::cast)
                .findFirst()
                .or(() -> windows.next(records, running));
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        return ended instanceof TurnStep ? Optional.empty() : windows.progress(records, ended);
    }

    private static Stream<TurnStep> pendingTurns(RunRecords records, Fork running) {
        int fork = running.number();
        return Rivals.of(records.plan()).stream().flatMap(rivals -> {
            List<Integer> cells = rivals.cells().stream()
                    .filter(cell -> running.cells().contains(cell) && !records.hasFailed(cell, fork))
                    .toList();
            Set<Integer> taken = records.turns(cells).stream()
                    .filter(turns -> turns.fork() == fork)
                    .map(TurnRound::round)
                    .collect(Collectors.toSet());
            int windowsDone = cells.stream()
                    .mapToInt(cell -> records.nextRound(cell, fork) - 1)
                    .min()
                    .orElse(0);
            return IntStream.rangeClosed(1, windowsDone)
                    .filter(round -> !taken.contains(round))
                    .boxed()
                    .flatMap(round -> TurnLength.of(records, rivals.cells(), cells)
                            .map(length -> new TurnStep(cells, fork, round, length))
                            .stream());
        });
    }
}
