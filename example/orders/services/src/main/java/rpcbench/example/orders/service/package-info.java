/** The order service: Dubbo in front, a database and the stock service behind. */
@NullMarked
package rpcbench.example.orders.service;

import org.jspecify.annotations.NullMarked;
