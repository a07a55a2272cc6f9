# The provider under each collector. Differences between JVMs are the question, so the samples are forks.
name: jvm
matrix:
  queue: 1000
  path: direct
  concurrency: 32
  payload: [1k, 100k]
  provider-jvm: [g1-2g, parallel, zgc, small]
forks: 4
rounds: 2
duration: 2s
