/** The HTTP gateway in front of the order service. */
@NullMarked
package rpcbench.example.orders.gateway;

import org.jspecify.annotations.NullMarked;
