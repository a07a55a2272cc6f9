package rpcbench.example.orders.service;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.KeyHolder;
import org.springframework.transaction.support.TransactionTemplate;
import rpcbench.example.orders.api.Item;
import rpcbench.example.orders.api.Order;

/** The orders in the database. It starts with 20,000 orders of 2,000 customers, in an empty schema. */
final class OrderStore {
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    OrderStore(HikariDataSource database, OrderSettings settings) {
        jdbc = JdbcClient.create(database);
        transactions = new TransactionTemplate(new JdbcTransactionManager(database));
        new ResourceDatabasePopulator(new ClassPathResource("orders.sql")).execute(database);
        if (!settings.missingIndex()) {
            jdbc.sql("create index on orders (customer_id)").update();
        }
        jdbc.sql("analyze").update();
    }

    <T> T inTransaction(Supplier<T> work) {
        return Objects.requireNonNull(transactions.execute(status -> work.get()));
    }

    /** Gives the order its id. It throws {@code DuplicateKeyException} if the request id is taken. */
    @SuppressWarnings("JavaUtilDate")
    Order insert(String requestId, Order order) {
        KeyHolder key = new GeneratedKeyHolder();
        Timestamp orderedAt =
                new Timestamp(Objects.requireNonNull(order.orderedAt).getTime());
        jdbc.sql("insert into orders (request_id, customer_id, state, total, ordered_at) values (?, ?, ?, ?, ?)")
                .params(requestId, order.customerId, order.state.name(), order.total, orderedAt)
                .update(key, "id");
        order.id = Objects.requireNonNull(key.getKey()).longValue();
        int line = 0;
        for (Item item : order.items) {
            jdbc.sql("insert into items values (?, ?, ?, ?, ?)")
                    .params(order.id, ++line, item.productId, item.quantity, item.price)
                    .update();
        }
        return order;
    }

    Optional<Order> find(long id) {
        Optional<Order> found = jdbc.sql("select * from orders where id = ?")
                .param(id)
                .query((row, number) -> order(row))
                .optional();
        found.ifPresent(order -> jdbc.sql("select * from items where order_id = ? order by line")
                .param(id)
                .query(row -> {
                    order.items.add(
                            Item.of(row.getLong("product_id"), row.getInt("quantity"), row.getBigDecimal("price")));
                }));
        return found;
    }

    List<Order> latest(long customerId, int limit) {
        return new ArrayList<>(
                jdbc.sql("select * from orders where customer_id = ? order by ordered_at desc, id desc limit ?")
                        .params(customerId, limit)
                        .query((row, number) -> order(row))
                        .list());
    }

    long count() {
        return jdbc.sql("select count(*) from orders").query(Long.class).single();
    }

    private static Order order(ResultSet row) throws SQLException {
        Order order = new Order();
        order.id = row.getLong("id");
        order.customerId = row.getLong("customer_id");
        order.state = Order.State.valueOf(row.getString("state"));
        order.total = row.getBigDecimal("total");
        order.orderedAt = Date.from(row.getTimestamp("ordered_at").toInstant());
        return order;
    }
}
