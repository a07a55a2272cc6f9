package rpcbench.runner.measure;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import rpcbench.agent.Agent;
import rpcbench.model.Tick;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.RunLoad;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialKind;

/**
 * A trial that shows each second as it passes, and that Ctrl-C ends early and does not spoil.
 *
 * @param whenConnected runs just before the first request
 */
record ShownLoad(RunLoad load, Consumer<Tick> ticks, Runnable whenConnected) implements TrialKind {
    @Override
    public void connected() {
        whenConnected.run();
    }

    @Override
    public void drive(MeasurementWindow window) {
        List<AgentConnection> drivers = window.participants().drivers();
        load.interruptWith(window::interrupt);
        window.driveBeside(IntStream.range(0, drivers.size())
                .<Runnable>mapToObj(share -> () -> follow(drivers.get(share).agent(), share))
                .toList());
        load.interruptWith(null);
    }

    private void follow(Agent agent, int share) {
        int second = 0;
        for (Tick tick = agent.awaitTick(share, 0); tick != null; tick = agent.awaitTick(share, ++second)) {
            ticks.accept(tick);
        }
    }
}
