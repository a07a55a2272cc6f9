package rpcbench.example.orders.service;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.apache.thrift.transport.TTransportException;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.thread.Threading;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import rpcbench.example.orders.stock.StockClient;
import rpcbench.example.orders.stock.StockServer;

/** The order service. It runs a database and a stock service inside its own process unless it is given their addresses. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableConfigurationProperties({OrderSettings.class, StockServer.Settings.class})
public final class OrderApplication {
    private static final String EMBEDDED =
            "jdbc:h2:mem:orders;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DB_CLOSE_DELAY=-1";

    private final OrderSettings settings;

    OrderApplication(OrderSettings settings) {
        this.settings = settings;
    }

    public static void main(String[] arguments) {
        OrderSettings settings = new SpringApplicationBuilder(OrderApplication.class)
                .properties("server.port=${orders.metrics-port:0}")
                .run(arguments)
                .getBean(OrderSettings.class);
        System.out.println("orders ready on dubbo://127.0.0.1:" + settings.port());
    }

    /**
     * Each port has a schema of its own, so that two builds can share one database. Spring Boot's properties for HikariCP are
     * applied afterwards, and so beat {@code orders.pool}.
     */
    @Bean
    @ConfigurationProperties("spring.datasource.hikari")
    HikariDataSource dataSource() throws SQLException {
        String url = Objects.requireNonNullElse(settings.database(), EMBEDDED);
        String schema = "rpcbench_orders_" + settings.port();
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("drop schema if exists " + schema + " cascade");
            statement.execute("create schema " + schema);
        }
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setSchema(schema);
        pool.setMaximumPoolSize(settings.pool());
        return pool;
    }

    @Bean
    StockClient stockClient(StockServer.Settings stock) throws TTransportException {
        String address = settings.stock() != null
                ? settings.stock()
                : new StockServer(new StockServer.Settings(0, stock.threads(), stock.delay())).address();
        return new StockClient(address, settings.stockTimeout());
    }

    @Bean
    OrderProvider provider(HikariDataSource database, StockClient stock, Environment environment) {
        boolean virtual = environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false);
        if (virtual && !Threading.VIRTUAL.isActive(environment)) {
            throw new IllegalStateException("spring.threads.virtual.enabled needs Java 21 or later");
        }
        return new OrderProvider(new Orders(settings, new OrderStore(database, settings), stock), settings, virtual);
    }
}
