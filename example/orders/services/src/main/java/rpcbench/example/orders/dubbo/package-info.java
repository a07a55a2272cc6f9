/** Dubbo's consumer of the order service. */
@NullMarked
package rpcbench.example.orders.dubbo;

import org.jspecify.annotations.NullMarked;
