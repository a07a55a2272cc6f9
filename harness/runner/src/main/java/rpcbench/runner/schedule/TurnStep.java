package rpcbench.runner.schedule;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import rpcbench.core.Units;
import rpcbench.load.turns.RivalResult;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.Plan;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.trial.ShortTurns;

/**
 * One round of short turns, which gives one sample of each rival.
 *
 * @param length the length of one turn
 */
public record TurnStep(List<Integer> cells, int fork, int round, Duration length) implements Step {
    /** The time that each rival's turns add up to. */
    private static final Duration SAMPLE = Duration.ofMillis(200);

    @Override
    public void run(StepContext context) {
        Plan plan = context.records().plan();
        RunClock clock = context.jvms().cluster().clock();
        long startMillis = clock.epochMillis();
        long startNanos = clock.nanos();
        int passes = (int) Math.max(1, SAMPLE.dividedBy(length));
        List<RivalResult> results = new ShortTurns(
                        cells.stream().map(plan.cells()::get).toList(), context.jvms())
                .run(length, passes, WindowTrial.seed(plan, fork, round), true)
                .rivals();
        List<TurnRound.Part> parts = IntStream.range(0, cells.size())
                .mapToObj(rival -> {
                    RivalResult result = results.get(rival);
                    return new TurnRound.Part(cells.get(rival), result.ok(), result.failed(), result.seconds());
                })
                .toList();
        context.records()
                .save(new TurnRound(
                        fork,
                        round,
                        context.number(),
                        startMillis,
                        Units.seconds(clock.since(startNanos)),
                        length.toNanos() / 1e6,
                        parts,
                        context.jvms().cluster().load().nextNumber()));
    }
}
