package rpcbench.client;

import org.apache.dubbo.rpc.model.ModuleModel;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.transport.DubboSetup;

/** Starts Dubbo when the first client needs it, so that a Thrift consumer never loads it. */
final class DubboRuntime implements AutoCloseable {
    private @Nullable ModuleModel module;

    synchronized ModuleModel module() {
        if (module == null) {
            module = DubboSetup.newModule("rpcbench-consumer");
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
