/** Load from Dubbo's own consumer, to check rpcbench's answers against. */
@NullMarked
package rpcbench.example.orders.driver;

import org.jspecify.annotations.NullMarked;
