/** Finds the providers of a Dubbo interface in ZooKeeper or Nacos, through Dubbo's own registry code. */
@NullMarked
package rpcbench.load.registry;

import org.jspecify.annotations.NullMarked;
