package rpcbench.consumer;

import static java.util.Objects.requireNonNull;

import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.filter.RequestContextFilter;

/** Spring Boot on Tomcat, with the limits lifted that would otherwise be what a benchmark measures. */
final class WebServer {
    /** Spring does these for every request, though the controller needs none of them. */
    private static final Map<String, Object> UNUSED_FEATURES = Map.of(
            "spring.mvc.publish-request-handled-events", false,
            "spring.mvc.formcontent.filter.enabled", false,
            "spring.servlet.encoding.enabled", false,
            "spring.servlet.multipart.enabled", false);

    private final Connector connector;

    /** Returns once the port accepts connections. */
    WebServer(InetSocketAddress address, int threads, Upstream upstream) {
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        Map<String, Object> properties = new HashMap<>(UNUSED_FEATURES);
        properties.putAll(Map.of(
                "server.address",
                address.getAddress().getHostAddress(),
                "server.port",
                address.getPort(),
                "server.shutdown",
                "immediate",
                "server.tomcat.threads.max",
                threads,
                "server.tomcat.threads.min-spare",
                Math.min(threads, 10),
                "server.tomcat.max-keep-alive-requests",
                -1,
                "server.tomcat.max-connections",
                -1,
                "server.tomcat.accept-count",
                4096,
                "spring.mvc.servlet.load-on-startup",
                1,
                "spring.config.location",
                "optional:classpath:/none/"));
        // As arguments, these outrank variables such as SERVER_ADDRESS in the user's environment.
        String[] arguments = properties.entrySet().stream()
                .map(property -> "--" + property.getKey() + "=" + property.getValue())
                .toArray(String[]::new);
        WebServerApplicationContext context =
                (WebServerApplicationContext) new SpringApplicationBuilder(Application.class)
                        .bannerMode(Banner.Mode.OFF)
                        .initializers((GenericApplicationContext beans) -> beans.registerBean(
                                StressTestController.class, () -> new StressTestController(upstream)))
                        .run(arguments);
        connector = ((TomcatWebServer) requireNonNull(context.getWebServer()))
                .getTomcat()
                .getConnector();
    }

    int port() {
        return connector.getLocalPort();
    }

    int maxThreads() {
        return ((AbstractProtocol<?>) connector.getProtocolHandler()).getMaxThreads();
    }

    ThreadPoolExecutor threads() {
        return (ThreadPoolExecutor) connector.getProtocolHandler().getExecutor();
    }

    @EnableAutoConfiguration
    static final class Application {
        /** Turns off a filter that has no property for it. Spring's servlet keeps the same context. */
        @Bean
        FilterRegistrationBean<RequestContextFilter> noRequestContextFilter() {
            FilterRegistrationBean<RequestContextFilter> registration =
                    new FilterRegistrationBean<>(new RequestContextFilter());
            registration.setEnabled(false);
            return registration;
        }
    }
}
