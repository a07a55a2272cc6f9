package rpcbench.example.orders.api;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stored order. */
@SuppressWarnings("serial")
public class Order implements Serializable {
    /** How far an order has come. */
    public enum State {
        PLACED,
        SHIPPED
    }

    public long id;
    public long customerId;
    public State state = State.PLACED;
    public BigDecimal total = BigDecimal.ZERO;
    public @Nullable Date orderedAt;
    public List<Item> items = new ArrayList<>();
    public Map<String, String> attributes = new HashMap<>();
}
