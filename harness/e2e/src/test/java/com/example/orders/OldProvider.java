package com.example.orders;

import java.beans.Statement;
import java.util.Map;

/** Exports the service on whichever Dubbo 2 is on the class path. Their packages differ, hence the reflection. */
public final class OldProvider {
    private OldProvider() {}

    /** Takes the package of Dubbo's configuration classes, the host and the port. */
    public static void main(String[] arguments) throws Exception {
        String config = arguments[0];
        Object protocol = bean(
                config + ".ProtocolConfig",
                Map.of(
                        "Name",
                        "dubbo",
                        "Server",
                        "netty4",
                        "Host",
                        arguments[1],
                        "Port",
                        Integer.valueOf(arguments[2])));
        Object service = bean(
                config + ".ServiceConfig",
                Map.of(
                        "Application",
                        bean(config + ".ApplicationConfig", Map.of("Name", "orders", "QosEnable", false)),
                        "Registry",
                        bean(config + ".RegistryConfig", Map.of("Address", "N/A")),
                        "Protocol",
                        protocol,
                        "Interface",
                        OrderService.class.getName(),
                        "Version",
                        "1.0.0",
                        "Ref",
                        new Orders()));
        new Statement(service, "export", new Object[0]).execute();
        System.err.println("orders ready");
        Thread.currentThread().join();
    }

    private static Object bean(String type, Map<String, Object> properties) throws Exception {
        Object bean = Class.forName(type).getConstructor().newInstance();
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            new Statement(bean, "set" + property.getKey(), new Object[] {property.getValue()}).execute();
        }
        return bean;
    }
}
