# wrk with keep-alive, at rising concurrency.
name: wrk
matrix:
  queue: 1000
  driver: wrk
  server: [threaded-selector, hsha, dubbo]
  concurrency: [10, 50]
rounds: auto
budget: 60s
duration: 1s
