# wrk with keep-alive, at rising concurrency.
name: wrk
matrix:
  driver: wrk
  server: [threaded-selector, hsha, dubbo]
  concurrency: [10, 50]
rounds: 8
duration: 1s
