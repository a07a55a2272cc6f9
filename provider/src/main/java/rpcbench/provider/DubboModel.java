package rpcbench.provider;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.model.ModuleModel;
import rpcbench.wire.Words;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.transport.DubboSetup;
import rpcbench.wire.transport.ThriftWire;

/** Dubbo's server, speaking its own protocol or Triple. It has no backlog setting, and takes the system's largest. */
final class DubboModel implements ServerModel {
    @Override
    public Running start(Setup setup) {
        ModuleModel module = DubboSetup.newModule("rpcbench-provider");
        module.addClassLoader(setup.handler().contract().getClassLoader());
        ProtocolConfig protocol = new ProtocolConfig(
                module.getApplicationModel(),
                Words.of(setup.settings().get(Keys.SERVER).scheme()),
                port(setup.address()));
        protocol.setHost(DubboSetup.host(setup.address().getAddress()));
        protocol.setIothreads(setup.settings().get(Keys.SELECTORS));
        protocol.setSerialization(setup.settings().text(Keys.SERIALIZATION));
        protocol.setPreferSerialization(setup.settings().text(Keys.SERIALIZATION));
        protocol.setPayload(ThriftWire.MAX_FRAME_BYTES);

        ServiceConfig<Object> service = new ServiceConfig<>(module);
        service.setInterface(setup.handler().contract());
        service.setRef(setup.handler().implementation());
        service.setProtocol(protocol);
        service.setExecutor(setup.workers());
        service.setScope("remote");
        service.export();

        URL url = service.getExportedUrls().get(0);
        return new Running(
                url.getPort(),
                Map.of(
                        "class",
                        "Dubbo " + url.getProtocol(),
                        Keys.SELECTORS.name(),
                        url.getParameter("iothreads"),
                        "serialization",
                        url.getParameter("serialization")),
                () -> DubboSetup.destroy(module));
    }

    /** Dubbo takes port 0 to mean its default. */
    private static int port(InetSocketAddress address) {
        try {
            return Ports.probe(address);
        } catch (IOException e) {
            throw new PeerException("cannot listen on " + address + ": " + e.getMessage());
        }
    }
}
