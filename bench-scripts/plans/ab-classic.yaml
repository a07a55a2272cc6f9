# The test as it is usually done by hand: ab, a fixed number of requests, and a new HTTP connection for each.
name: ab-classic
matrix:
  driver: ab
  keep-alive: false
  server: [threaded-selector, dubbo]
  # At 100k, most of Dubbo's time goes to its default serialisation.
  serialization: [hessian2, fastjson2]
  queue: 1000
  concurrency: [10, 20]
  payload: [1k, 100k]
rounds: auto
budget: 90s
requests: 3000
