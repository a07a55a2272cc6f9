namespace java rpcbench.example.orders.stock.generated

service Stock {
  /** How many of each product are in stock. */
  list<i32> levels(1: list<i64> productIds)
}
