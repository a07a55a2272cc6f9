package rpcbench.example;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import rpcbench.example.generated.Currency;
import rpcbench.example.generated.NotFound;
import rpcbench.example.generated.Order;
import rpcbench.example.generated.Price;
import rpcbench.example.generated.Product;
import rpcbench.example.generated.Shop;

/** A shop with a thousand products, which it makes up as it is asked. */
public class ShopHandler implements Shop.Iface {
    private static final int PRODUCTS = 1000;

    /** A provider makes its handler with this constructor. */
    public ShopHandler() {}

    @Override
    public void ping() {}

    @Override
    public Product find(long id) throws NotFound {
        if (id < 1 || id > PRODUCTS) {
            throw new NotFound(id);
        }
        return product(id);
    }

    @Override
    public List<Product> search(String words, int limit) {
        return LongStream.rangeClosed(1, PRODUCTS)
                .mapToObj(ShopHandler::product)
                .filter(product -> product.name.contains(words))
                .limit(limit)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    @Override
    public Order place(Order order) {
        return order;
    }

    @Override
    public void track(String event) {}

    private static Product product(long id) {
        return new Product().setId(id).setName("product " + id).setPrice(new Price(100 * id, Currency.EUR));
    }
}
