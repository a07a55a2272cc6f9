package rpcbench.wire;

import java.lang.reflect.Field;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Map;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.common.utils.NetUtils;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.MetricsConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.FrameworkModel;
import org.apache.dubbo.rpc.model.ModuleModel;

/** The only way into Dubbo. It keeps Dubbo on the address it is given, out of the home folder, and free of extras. */
public final class DubboSetup {
    /** The default. */
    public static final String SERIALIZATION = "hessian2";

    static {
        // Dubbo reads these from system properties alone.
        Map.of(
                        "dubbo.application.logger",
                        "slf4j",
                        "dubbo.meta.cache.enable",
                        "false",
                        "dubbo.mapping.cache.enable",
                        "false",
                        "dubbo.shutdownHook.listenIgnore",
                        "true",
                        CommonConstants.SHUTDOWN_WAIT_KEY,
                        "1")
                .forEach(System::setProperty);
        pinOwnAddress();
    }

    private DubboSetup() {}

    /**
     * Dubbo looks for its own address by probing the machine's outside ones. Where it finds none it looks again on
     * every call, which costs more than the call. No setting stops that, so its cache is filled for it.
     */
    private static void pinOwnAddress() {
        try {
            Field cache = NetUtils.class.getDeclaredField("LOCAL_ADDRESS");
            cache.setAccessible(true);
            cache.set(null, InetAddress.getLoopbackAddress());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this Dubbo keeps its own address elsewhere", e);
        }
    }

    /** For those who use Dubbo's classes without an application: it sees that the settings above are made. */
    public static void load() {}

    /** An application of its own, which {@link #destroy} ends. */
    public static ModuleModel newModule(String name) {
        ApplicationModel application = new FrameworkModel().newApplication();
        ApplicationConfig config = new ApplicationConfig(application, name);
        config.setQosEnable(false);
        config.setEnableFileCache(false);
        config.setDumpEnable(false);
        config.setRegisterConsumer(false);
        // In any other mode Dubbo exports a metadata service on a further port, on every interface.
        config.setRegisterMode("interface");
        MetricsConfig metrics = new MetricsConfig(application);
        metrics.setEnableRpc(false);
        metrics.setEnableJvm(false);
        metrics.setEnableThreadpool(false);
        metrics.setEnableNetty(false);
        metrics.setEnableCollectorSync(false);
        metrics.setExportMetricsService(false);
        metrics.setUseGlobalRegistry(false);
        application.getApplicationConfigManager().setApplication(config);
        application.getApplicationConfigManager().setMetrics(metrics);
        application
                .getApplicationConfigManager()
                .addRegistry(new RegistryConfig(application, RegistryConfig.NO_AVAILABLE));
        return application.getDefaultModule();
    }

    public static void destroy(ModuleModel module) {
        module.getApplicationModel().getFrameworkModel().destroy();
    }

    /**
     * Given 127.0.0.1, a Dubbo server binds every interface and a client calls the machine's outside address instead.
     * It leaves the IPv4-mapped spelling of the same address alone.
     */
    public static String host(InetAddress address) {
        if (address instanceof Inet6Address) {
            return "[" + address.getHostAddress() + "]";
        }
        return address.isLoopbackAddress() ? "[::ffff:" + address.getHostAddress() + "]" : address.getHostAddress();
    }
}
