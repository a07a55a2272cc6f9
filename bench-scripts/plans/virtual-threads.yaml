# Do virtual threads help, and when? Each server runs its handlers on platform threads and on virtual ones.
# It needs Java 21 or later: set JAVA_HOME, or add --set provider-java=<the folder of such a JDK>.
name: virtual-threads
matrix:
  path: direct
  dispatch: workers
  provider-jvm: small
cases:
  # Work that computes; work that waits, with fewer callers than workers; and the same with five times as many.
  - {server: [netty, dubbo], threads: platform, workers: 200, queue: 1000, workload: "cpu:50us", concurrency: 50}
  - {server: [netty, dubbo], threads: platform, workers: 200, queue: 1000, workload: "sleep:20ms", concurrency: [50, 1000]}
  # It has a platform thread for every connection, which shows what virtual threads gain over simply more threads.
  - {server: thread-pool, threads: platform, workers: 2000, queue: 0, workload: "cpu:50us", concurrency: 50}
  - {server: thread-pool, threads: platform, workers: 2000, queue: 0, workload: "sleep:20ms", concurrency: [50, 1000]}
  - {server: [netty, dubbo, thread-pool], threads: virtual, workload: "cpu:50us", concurrency: 50}
  - {server: [netty, dubbo, thread-pool], threads: virtual, workload: "sleep:20ms", concurrency: [50, 1000]}
compare: threads
budget: 80s
