namespace java rpcbench.idl.generated

service Bench {
  /** Runs the provider's workload, then returns the payload unchanged. */
  string echo(1: string payload)
}
