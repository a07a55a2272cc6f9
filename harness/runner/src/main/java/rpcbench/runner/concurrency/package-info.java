/** Finds the load at which rivals are compared. */
@NullMarked
package rpcbench.runner.concurrency;

import org.jspecify.annotations.NullMarked;
