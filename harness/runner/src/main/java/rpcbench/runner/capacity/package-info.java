/** The schedule of a capacity search. */
@NullMarked
package rpcbench.runner.capacity;

import org.jspecify.annotations.NullMarked;
