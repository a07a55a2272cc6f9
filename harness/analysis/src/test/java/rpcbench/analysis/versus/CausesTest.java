package rpcbench.analysis.versus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static rpcbench.model.watch.SampledStack.Figure.ALLOCATION;
import static rpcbench.model.watch.SampledStack.Figure.CPU;
import static rpcbench.model.watch.SampledStack.Figure.WAIT;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import rpcbench.model.versus.BuildProfiles;
import rpcbench.model.watch.SampledStack;
import rpcbench.model.watch.SampledStack.Figure;

/** In the old build, a call computes for 400 microseconds, allocates 50 kB, and waits 5 ms for a database. */
class CausesTest {
    private static final String FIND = "shop.Orders.find";
    private static final String QUERY =
            FIND + " shop.Store.query org.postgresql.Statement.execute java.net.Socket.read";
    private static final String POOL =
            FIND + " shop.Store.begin com.zaxxer.Pool.get java.util.concurrent.SynchronousQueue.poll";
    private static final String HASH = FIND + " shop.Hash.of";

    private final Random random = new Random(1);

    private record Cost(Figure figure, String stack, double forCall) {}

    @Test
    void theOwnMethodIsNamedAndNeitherItsCallerNorTheJdk() {
        List<Cause> causes = causes(1, new Cost(CPU, FIND + " shop.Audit.sign java.lang.String.format", 60));

        assertThat(causes).singleElement().satisfies(cause -> {
            assertThat(cause.method()).isEqualTo("shop.Audit.sign");
            assertThat(cause.caller()).isEqualTo(FIND);
            assertThat(cause.old()).isZero();
            assertThat(cause.next()).isCloseTo(60, within(10.0));
        });
    }

    @Test
    void noiseAndASlowerMachineNameNothing() {
        for (int run = 0; run < 50; run++) {
            assertThat(causes(1 + run % 2 * 0.3)).isEmpty();
        }
    }

    @Test
    void waitingThatOnlyQueuesBehindMoreComputingIsNoCause() {
        assertThat(causes(1, new Cost(CPU, HASH, 60), new Cost(WAIT, QUERY, 1500)))
                .extracting(Cause::method, Cause::figure)
                .containsExactly(tuple("shop.Hash.of", CPU));
    }

    @Test
    void waitingIsNoCauseWhereEveryMethodComputesMore() {
        assertThat(causes(1.3, new Cost(WAIT, QUERY, 1500))).isEmpty();
    }

    @Test
    void aSlowQueryIsNamedAndNotThePoolThatItDrains() {
        assertThat(causes(1, new Cost(WAIT, QUERY, 3000), new Cost(WAIT, POOL, 20_000)))
                .extracting(Cause::method)
                .containsExactly("shop.Store.query");
    }

    @Test
    void aSmallerPoolOrANewLockIsNamed() {
        assertThat(causes(1, new Cost(WAIT, POOL, 3000)))
                .extracting(Cause::method)
                .containsExactly("shop.Store.begin");
        assertThat(causes(1, new Cost(WAIT, HASH, 3000)))
                .extracting(Cause::figure)
                .containsExactly(WAIT);
    }

    @Test
    void aNewSleepComesBeforeALittleMoreComputing() {
        assertThat(causes(1, new Cost(CPU, HASH, 60), new Cost(WAIT, FIND + " java.lang.Thread.sleep", 2000)))
                .extracting(Cause::method)
                .containsExactly(FIND);
    }

    @Test
    void aNewCallerOfAnOldHelperIsNamed() {
        assertThat(causes(1, new Cost(CPU, FIND + " shop.Audit.sign shop.Hash.of", 100)))
                .extracting(Cause::method)
                .containsExactly("shop.Audit.sign");
    }

    @Test
    void aRenamedMethodIsNoCause() {
        assertThat(causes(
                        1,
                        new Cost(CPU, HASH, -100),
                        new Cost(CPU, FIND + " shop.Digest.of", 100),
                        new Cost(ALLOCATION, FIND + " shop.Audit.copy", 100_000)))
                .extracting(Cause::method)
                .containsExactly("shop.Audit.copy");
    }

    @Test
    void timeThatOnlyMovedFromAnotherMethodIsNoSecondCause() {
        assertThat(causes(
                        1,
                        new Cost(CPU, "io.netty.Loop.run", -150),
                        new Cost(CPU, "io.netty.Loop.run", 70),
                        new Cost(CPU, HASH, 80),
                        new Cost(CPU, FIND + " shop.Audit.sign", 120)))
                .extracting(Cause::method)
                .containsExactly("shop.Audit.sign");
    }

    @Test
    void aFailedProfileHasNoCauses() {
        assertThat(Causes.of(BuildProfiles.failed("no JVM"), false)).isEmpty();
    }

    private List<Cause> causes(double slowerMachine, Cost... added) {
        return Causes.of(
                new BuildProfiles(
                        List.of(window(1), window(1)),
                        List.of(window(slowerMachine, added), window(slowerMachine, added)),
                        null),
                false);
    }

    /** With 32 calls in flight. */
    private BuildProfiles.Window window(double slowerMachine, Cost... added) {
        List<Cost> costs = new ArrayList<>(List.of(
                new Cost(CPU, HASH, 100),
                new Cost(CPU, QUERY, 150),
                new Cost(CPU, "io.netty.Loop.run", 150),
                new Cost(ALLOCATION, QUERY, 50_000),
                new Cost(WAIT, QUERY, 5000)));
        for (Cost more : added) {
            costs.removeIf(cost -> cost.stack.equals(more.stack) && cost.forCall == -more.forCall);
            costs.add(more);
        }
        int calls = 20_000;
        return new BuildProfiles.Window(
                calls,
                5,
                8000,
                costs.stream()
                        .filter(cost -> cost.forCall > 0)
                        .map(cost -> {
                            double interval = cost.figure == ALLOCATION ? 250_000 : 4000;
                            double expected =
                                    calls * cost.forCall * (cost.figure == CPU ? slowerMachine : 1) / interval;
                            long samples = Math.round(expected + Math.sqrt(expected) * random.nextGaussian());
                            return new SampledStack(
                                    cost.figure, List.of(cost.stack.split(" ", -1)), samples, samples * interval);
                        })
                        .toList());
    }
}
