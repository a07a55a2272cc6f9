// A service to try rpcbench on. It uses every kind of Thrift type.
namespace java rpcbench.example.generated

include "money.thrift"

typedef list<string> Tags

struct Product {
  1: required i64 id
  2: string name
  3: money.Price price
  4: Tags tags = ["new"]
}

union Payment {
  1: string card
  2: money.Price voucher
}

struct Order {
  1: uuid id
  2: map<i64, i16> quantities
  3: Payment payment
  4: set<money.Currency> accepted
  5: optional binary signature
  6: bool gift = true
  7: i8 priority
  8: double discount
  9: optional list<Order> parts
  10: optional map<money.Price, string> labels
  300: optional i32 store = money.MAIN_STORE
}

exception NotFound {
  1: i64 id
}

service Shop extends money.Pingable {
  /** Knows the ids from 1 to 1000. */
  Product find(1: i64 id) throws (1: NotFound missing)

  list<Product> search(1: string words, 2: i32 limit = 10)

  /** Returns the order as it was given. */
  Order place(1: Order order)

  oneway void track(1: string event)
}
