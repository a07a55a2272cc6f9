package rpcbench.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rpcbench.model.watch.SampledStack;
import rpcbench.model.watch.SampledStack.Figure;

class StackCountsTest {
    @Test
    void aStackKeepsItsOwnMethodsAndTheEntryToEachLibrary() {
        StackCounts counts = new StackCounts(List.of());
        for (String inner : List.of("java.util.Formatter.parse", "java.util.Arrays.copyOf")) {
            counts.add(
                    Figure.CPU,
                    List.of(
                            inner,
                            "java.lang.String.format",
                            "shop.Orders.lambda$find$3",
                            "shop.Orders$$Lambda$7.0x01.get",
                            "java.util.Optional.map",
                            "shop.Orders.find",
                            "org.apache.dubbo.rpc.Invoker.invoke",
                            "org.apache.dubbo.remoting.Task.run",
                            "java.lang.Thread.run"),
                    2,
                    10);
        }

        assertThat(counts.stacks())
                .containsExactly(new SampledStack(
                        Figure.CPU,
                        List.of("org.apache.dubbo.remoting.Task.run", "shop.Orders.find", "java.lang.String.format"),
                        4,
                        20));
    }

    @Test
    void aWaitCountsOnlyIfItIsAPartOfACall() {
        List<String> background = List.of("java.lang.Thread.sleep", "shop.Cleaner.run");
        List<String> inCall = List.of("java.lang.Thread.sleep", "shop.Orders.find");
        StackCounts counts =
                new StackCounts(List.of(new DumpedThread(1, 1L, "cleaner", false, background, null, null, null)));

        counts.add(Figure.WAIT, background, 1, 1);
        counts.add(Figure.WAIT, List.of("java.util.concurrent.ThreadPoolExecutor.getTask"), 1, 1);
        counts.add(Figure.WAIT, inCall, 1, 1);
        counts.add(Figure.CPU, inCall, 1, 1);

        assertThat(counts.stacks())
                .containsExactly(
                        new SampledStack(Figure.WAIT, List.of("shop.Orders.find", "java.lang.Thread.sleep"), 1, 1));
    }
}
