package rpcbench.provider;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.thrift.transport.TTransportException;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;

/** One way to serve the handler. */
interface ServerModel {
    /** Returns once the port accepts connections. Either exception means that it cannot listen. */
    Running start(Setup setup) throws IOException, TTransportException;

    /**
     * What a model is given.
     *
     * @param onStop told why, if the server ever stops serving
     */
    record Setup(Settings settings, InetSocketAddress address, Handler handler, Consumer<String> onStop) {}

    /**
     * A server that has started.
     *
     * @param inForce the model's own settings, as read back from it
     * @param stop ends it; the port may be freed a moment later
     */
    record Running(int port, Map<String, String> inForce, WorkerPool workers, Runnable stop) {}

    static ServerModel of(ServerKind kind) {
        return switch (kind) {
            case SIMPLE -> StockThriftModels::simple;
            case THREAD_POOL, THREAD_POOL_VIRTUAL -> StockThriftModels::threadPool;
            case NONBLOCKING -> StockThriftModels::nonblocking;
            case HSHA -> StockThriftModels::hsha;
            case THREADED_SELECTOR -> StockThriftModels::threadedSelector;
            case NETTY -> new NettyModel();
            case DUBBO, TRIPLE -> new DubboModel(Ports::probe);
        };
    }
}
