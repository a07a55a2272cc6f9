# The shop's own handler under four server models, with a mix of its methods.
name: shop
handler:
  jar: target/shop.jar
  service: rpcbench.example.generated.Shop
  class: rpcbench.example.ShopHandler
  idl: src/main/thrift/shop.thrift
  mix:
    - {method: Shop.find, weight: 9, data: "@ids.jsonl"}
    - {method: Shop.search, data: {words: "product 7"}, expect: /0/id=7}
matrix:
  server: [threaded-selector, netty, dubbo, triple]
  provider-jvm: small
