package rpcbench.client;

import org.apache.dubbo.rpc.model.ModuleModel;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.DubboSetup;

/** Starts Dubbo when the first client needs it, so that a Thrift consumer never loads it. */
final class DubboRuntime implements AutoCloseable {
    private final CallMeter meter;
    private @Nullable ModuleModel module;

    DubboRuntime(CallMeter meter) {
        this.meter = meter;
    }

    synchronized ModuleModel module() {
        if (module == null) {
            module = DubboSetup.newModule("rpcbench-consumer");
            module.getBeanFactory().registerBean(meter);
        }
        return module;
    }

    @Override
    public synchronized void close() {
        if (module != null) {
            DubboSetup.destroy(module);
        }
    }
}
