package rpcbench.load.registry;

import org.apache.dubbo.common.URL;
import rpcbench.core.Endpoint;

/**
 * One provider, as a registry lists it.
 *
 * @param path the interface's name, after the context path if there is one
 */
record Provider(String protocol, String address, String path, String group, String version) {
    static Provider of(URL url) {
        return new Provider(url.getProtocol(), url.getAddress(), url.getPath(), url.getGroup(""), url.getVersion(""));
    }

    /** Whether the generator speaks its protocol. */
    boolean isCallable() {
        return protocol.equals("dubbo") || protocol.equals("tri");
    }

    Endpoint endpoint() {
        return Endpoint.parse(protocol + "://" + address);
    }
}
