/** The searches for a capacity and a safe rate. */
@NullMarked
package rpcbench.analysis.capacity;

import org.jspecify.annotations.NullMarked;
