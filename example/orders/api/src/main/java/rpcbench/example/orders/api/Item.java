package rpcbench.example.orders.api;

import java.io.Serializable;
import java.math.BigDecimal;

/** One line of an order. */
@SuppressWarnings("serial")
public class Item implements Serializable {
    public long productId;
    public int quantity;
    public BigDecimal price = BigDecimal.ZERO;

    public static Item of(long productId, int quantity, BigDecimal price) {
        Item item = new Item();
        item.productId = productId;
        item.quantity = quantity;
        item.price = price;
        return item;
    }
}
