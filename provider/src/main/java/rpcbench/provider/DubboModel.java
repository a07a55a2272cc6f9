package rpcbench.provider;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableToIntFunction;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.manager.ExecutorRepository;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.remoting.Constants;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.DubboProperties;
import rpcbench.core.settings.Keys;
import rpcbench.wire.DubboSetup;
import rpcbench.wire.ThriftWire;

/**
 * Dubbo's server with its own dispatcher and thread pool, speaking its own protocol or Triple. It has no backlog
 * setting, and takes the system's largest.
 */
final class DubboModel implements ServerModel {
    private static final int BIND_ATTEMPTS = 3;

    private final FailableToIntFunction<InetSocketAddress, IOException> choosePort;

    /** @param choosePort finds a free port, since Dubbo takes port 0 to mean its default */
    DubboModel(FailableToIntFunction<InetSocketAddress, IOException> choosePort) {
        this.choosePort = choosePort;
    }

    /** Another socket can take the chosen port before Dubbo binds it. The port is then chosen again. */
    @Override
    public Running start(Setup setup) throws IOException {
        BadInputException.throwIfAny(
                DubboProperties.whyNot(setup.settings()).stream().toList());
        for (int attempt = 1; ; attempt++) {
            try {
                return start(setup, choosePort.applyAsInt(setup.address()));
            } catch (BindException e) {
                if (attempt == BIND_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private static Running start(Setup setup, int port) throws BindException {
        ModuleModel module = DubboSetup.newModule("rpcbench-provider");
        module.addClassLoader(setup.handler().serviceInterface().getClassLoader());
        ServiceConfig<Object> service = new ServiceConfig<>(module);
        service.setInterface(setup.handler().serviceInterface());
        service.setRef(setup.handler().implementation());
        service.setProtocol(protocol(module.getApplicationModel(), setup, port));
        service.setScope("remote");
        try {
            service.export();
        } catch (RuntimeException e) {
            DubboSetup.destroy(module);
            BindException portTaken = ExceptionUtils.throwableOfType(e, BindException.class);
            if (portTaken != null) {
                throw portTaken;
            }
            throw e;
        }

        URL url = service.getExportedUrls().get(0);
        ExecutorService executor =
                ExecutorRepository.getInstance(module.getApplicationModel()).getExecutor(url);
        WorkerPool workers = WorkerPool.of(executor, setup.handler());
        return new Running(url.getPort(), inForce(url), workers, () -> DubboSetup.destroy(module));
    }

    private static ProtocolConfig protocol(ApplicationModel application, Setup setup, int port) {
        Map<String, String> properties = DubboProperties.protocol(setup.settings());
        ProtocolConfig protocol = new ProtocolConfig(application, properties.get("name"), port);
        protocol.setHost(DubboSetup.host(setup.address().getAddress()));
        protocol.setDispatcher(properties.get("dispatcher"));
        protocol.setThreadpool(properties.get("threadpool"));
        protocol.setThreads(number(properties.get("threads")));
        protocol.setQueues(number(properties.get("queues")));
        protocol.setIothreads(number(properties.get("iothreads")));
        protocol.setSerialization(properties.get("prefer-serialization"));
        protocol.setPreferSerialization(properties.get("prefer-serialization"));
        protocol.setPayload(ThriftWire.MAX_FRAME_BYTES);
        return protocol;
    }

    private static @Nullable Integer number(@Nullable String property) {
        return property == null ? null : Integer.valueOf(property);
    }

    private static Map<String, String> inForce(URL url) {
        Map<String, String> inForce = new HashMap<>();
        inForce.put("class", "Dubbo " + url.getProtocol());
        inForce.put(Keys.SELECTORS.name(), String.valueOf(url.getParameter("iothreads", Constants.DEFAULT_IO_THREADS)));
        inForce.put(Keys.SERIALIZATION.name(), url.getParameter("serialization"));
        inForce.put(Keys.DUBBO_DISPATCHER.name(), url.getParameter("dispatcher"));
        inForce.put(Keys.DUBBO_POOL.name(), url.getParameter("threadpool"));
        inForce.values().removeIf(Objects::isNull);
        return inForce;
    }
}
