/** The Thrift stock service and its client. */
@NullMarked
package rpcbench.example.orders.stock;

import org.jspecify.annotations.NullMarked;
