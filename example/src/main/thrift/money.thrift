namespace java rpcbench.example.generated

typedef i64 Cents

enum Currency {
  EUR = 1,
  USD,
  JPY = 0x10
}

const i32 MAIN_STORE = 7

struct Price {
  1: required Cents amount
  2: Currency currency = Currency.EUR
}

service Pingable {
  void ping()
}
