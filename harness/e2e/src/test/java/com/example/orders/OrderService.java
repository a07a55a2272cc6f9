package com.example.orders;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** The API of a user's Dubbo service. Its classes are plain enough for every version of Dubbo. */
public interface OrderService {
    /** Refuses an order with no items. */
    Order place(Order order);

    /** How far an order has come. */
    enum State {
        NEW,
        PLACED
    }

    /** One line of an order. */
    final class Item implements Serializable {
        private static final long serialVersionUID = 1L;
        public long product;
        public BigDecimal price;
    }

    /** The request, and with its state and summary filled in, the reply. */
    final class Order implements Serializable {
        private static final long serialVersionUID = 1L;
        public State state;
        public LocalDate day;
        public List<Item> items;
        public String summary;
    }
}
