package rpcbench.client;

import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.model.ModuleModel;

/** Counts the retries of Dubbo's own failover, which passes each attempt through the filters. Dubbo constructs it. */
public final class DubboRetryCounter implements Filter {
    /** As listed in {@code META-INF/dubbo/org.apache.dubbo.rpc.Filter}. */
    static final String NAME = "rpcbench-retries";

    private final CallMeter meter;

    public DubboRetryCounter(ModuleModel module) {
        meter = module.getBeanFactory().getBean(CallMeter.class);
    }

    /** All attempts of one call share one invocation, so one that already has the mark is a retry. */
    @Override
    public Result invoke(Invoker<?> invoker, Invocation invocation) {
        if (invocation.put(NAME, true) != null) {
            meter.countRetry();
        }
        return invoker.invoke(invocation);
    }
}
