/** Sizes the servers for given numbers, and judges the winner at a rate. */
@NullMarked
package rpcbench.analysis.choose;

import org.jspecify.annotations.NullMarked;
