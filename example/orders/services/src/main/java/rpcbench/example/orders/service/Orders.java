package rpcbench.example.orders.service;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.dao.DuplicateKeyException;
import rpcbench.example.orders.api.Item;
import rpcbench.example.orders.api.Order;
import rpcbench.example.orders.api.OrderService;
import rpcbench.example.orders.api.PlaceRequest;
import rpcbench.example.orders.api.Result;
import rpcbench.example.orders.stock.StockClient;

/** The order service's business code, with the faults that its settings switch on. */
public final class Orders implements OrderService {
    private final OrderSettings settings;
    private final OrderStore store;
    private final StockClient stock;
    private final SlowerCode slowerCode;
    private final Queue<byte[]> leaked = new ConcurrentLinkedQueue<>();

    Orders(OrderSettings settings, OrderStore store, StockClient stock) {
        this.settings = settings;
        this.store = store;
        this.stock = stock;
        this.slowerCode = new SlowerCode(settings.slowerPercent());
    }

    @Override
    public Result<Order> place(PlaceRequest request) {
        if (request.requestId.isEmpty() || request.items.isEmpty()) {
            return Result.failure(Result.INVALID, "an order needs a request id and an item");
        }
        Order order = new Order();
        order.customerId = request.customerId;
        order.orderedAt = Objects.requireNonNullElseGet(request.orderedAt, () -> Date.from(Instant.now()));
        order.items = request.items;
        order.total = request.items.stream()
                .map(item -> item.price.multiply(BigDecimal.valueOf(item.quantity)))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        try {
            return call(() -> inStock(order.items)
                    ? answer(store.inTransaction(() -> store.insert(request.requestId, order)))
                    : Result.failure(Result.OUT_OF_STOCK, "out of stock"));
        } catch (DuplicateKeyException e) {
            return Result.failure(Result.DUPLICATE, "this request was already placed");
        }
    }

    @Override
    public Result<Order> find(long id) {
        return call(() -> store.find(id)
                .map(order -> {
                    order.attributes.put("reorder", inStock(order.items) ? "possible" : "impossible");
                    return answer(order);
                })
                .orElseGet(() -> Result.failure(Result.NOT_FOUND, "no such order")));
    }

    @Override
    public Result<List<Order>> list(long customerId, int limit) {
        return call(() -> Result.of(store.latest(customerId, settings.wrongAnswers() ? 0 : limit)));
    }

    @Override
    public Result<Long> count() {
        return Result.of(store.count());
    }

    private <T> T call(Supplier<T> work) {
        slowerCode.run();
        if (settings.leak().toBytes() > 0) {
            leaked.add(new byte[Math.toIntExact(settings.leak().toBytes())]);
        }
        return settings.remoteCallInTransaction() ? store.inTransaction(work) : work.get();
    }

    private boolean inStock(List<Item> items) {
        List<Integer> levels =
                stock.levels(items.stream().map(item -> item.productId).toList());
        return IntStream.range(0, items.size()).allMatch(i -> items.get(i).quantity <= levels.get(i));
    }

    private Result<Order> answer(Order order) {
        if (settings.wrongAnswers()) {
            order.items.clear();
        }
        if (settings.addedField()) {
            order.attributes.put("carrier", "post");
        }
        return Result.of(order);
    }
}
