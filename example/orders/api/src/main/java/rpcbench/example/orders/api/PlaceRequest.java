package rpcbench.example.orders.api;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order to place. The caller makes up the request id, so that a retry cannot place it twice. */
@SuppressWarnings("serial")
public class PlaceRequest implements Serializable {
    public String requestId = "";
    public long customerId;
    public @Nullable Date orderedAt;
    public List<Item> items = new ArrayList<>();
}
