/** Chooses the load at which rivals are compared. */
@NullMarked
package rpcbench.analysis.concurrency;

import org.jspecify.annotations.NullMarked;
