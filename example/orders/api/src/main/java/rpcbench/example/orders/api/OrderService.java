package rpcbench.example.orders.api;

import java.util.List;

/** Places and finds orders. */
public interface OrderService {
    /** Stores one order for each request id. A repeated id stores nothing, and gets {@link Result#DUPLICATE}. */
    Result<Order> place(PlaceRequest request);

    Result<Order> find(long id);

    /** A customer's latest orders, without their items. */
    Result<List<Order>> list(long customerId, int limit);

    /** How many orders are stored. */
    Result<Long> count();
}
