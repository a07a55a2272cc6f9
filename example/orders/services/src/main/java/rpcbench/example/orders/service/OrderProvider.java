package rpcbench.example.orders.service;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.FileAppender;
import java.net.InetAddress;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.GracefulShutdown;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.slf4j.LoggerFactory;
import rpcbench.example.orders.api.OrderService;
import rpcbench.wire.DubboSetup;

/** Exports the order service over Dubbo's protocol, on loopback. */
final class OrderProvider implements AutoCloseable {
    private final ModuleModel module = DubboSetup.newModule("orders");

    OrderProvider(OrderService orders, OrderSettings settings, boolean virtualThreads) {
        // Dubbo's own default, so that the service finishes its calls when it is stopped.
        System.setProperty(CommonConstants.SHUTDOWN_WAIT_KEY, "10000");
        ProtocolConfig protocol = new ProtocolConfig(module.getApplicationModel(), "dubbo", settings.port());
        protocol.setHost(DubboSetup.host(InetAddress.getLoopbackAddress()));
        protocol.setThreadpool(virtualThreads ? "virtual" : "fixed");
        protocol.setThreads(settings.threads());
        ServiceConfig<OrderService> service = new ServiceConfig<>(module);
        service.setInterface(OrderService.class);
        service.setRef(orders);
        service.setProtocol(protocol);
        if (settings.accessLog() != null) {
            writeAccessLogTo(settings.accessLog());
            service.setAccesslog(true);
        }
        service.export();
    }

    /** Dubbo writes its access log to the application's logger, every five seconds. */
    private static void writeAccessLogTo(String file) {
        Logger logger = (Logger) LoggerFactory.getLogger("dubbo.accesslog");
        PatternLayoutEncoder layout = new PatternLayoutEncoder();
        layout.setContext(logger.getLoggerContext());
        layout.setPattern("%d %-5level [%thread] %logger - %msg%n");
        layout.start();
        FileAppender<ILoggingEvent> appender = new FileAppender<>();
        appender.setContext(logger.getLoggerContext());
        appender.setFile(file);
        appender.setEncoder(layout);
        appender.start();
        logger.addAppender(appender);
        logger.setAdditive(false);
    }

    @Override
    public void close() {
        // As Dubbo's own shutdown hook does, it first tells its consumers to send no more calls.
        GracefulShutdown.getGracefulShutdowns(module.getApplicationModel().getFrameworkModel())
                .forEach(GracefulShutdown::readonly);
        DubboSetup.destroy(module);
    }
}
