/** What the order service's consumers depend on. */
@NullMarked
package rpcbench.example.orders.api;

import org.jspecify.annotations.NullMarked;
