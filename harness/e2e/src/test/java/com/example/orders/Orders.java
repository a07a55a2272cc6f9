package com.example.orders;

/** It writes what arrived into the reply, as text that no serialisation can change on the way back. */
public class Orders implements OrderService {
    @Override
    public Order place(Order order) {
        if (order.items.isEmpty()) {
            throw new IllegalArgumentException("no items");
        }
        Item item = order.items.get(0);
        order.summary = order.state + " " + order.day + " " + item.product + " " + item.price;
        order.state = State.PLACED;
        return order;
    }
}
