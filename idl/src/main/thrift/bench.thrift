namespace java rpcbench.idl.generated

struct Place {
  1: string city
  2: i32 shelf
}

struct Item {
  1: string code
  2: i64 id
  3: double price
  4: bool stocked
  5: Place place
  6: list<string> tags
}

service Bench {
  /** Runs the provider's workload, then returns the payload unchanged. */
  string echo(1: string payload)

  /** The same, for a structured payload. */
  list<Item> echoItems(1: list<Item> items)
}
