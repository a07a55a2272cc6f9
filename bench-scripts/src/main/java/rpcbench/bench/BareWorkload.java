package rpcbench.bench;

import java.time.Duration;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.process.control.Callee;
import rpcbench.provider.EchoHandler;

/** The handler in a plain loop, with no RPC around it. */
public interface BareWorkload {
    /** Calls the handler for this long, and returns the number of calls. */
    long callFor(Duration time);

    static void main(String[] arguments) {
        EchoHandler handler = new EchoHandler(Settings.DEFAULTS.get(Keys.WORKLOAD), 0, 0);
        Callee.serve(BareWorkload.class, time -> {
            long before = handler.calls();
            long start = System.nanoTime();
            while (System.nanoTime() - start < time.toNanos()) {
                handler.echo("");
            }
            return handler.calls() - before;
        });
    }
}
