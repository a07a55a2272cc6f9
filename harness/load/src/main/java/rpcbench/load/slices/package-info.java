/** Short turns, or slices: what a driver is asked to do, the order of the rivals, and what comes back. */
@NullMarked
package rpcbench.load.slices;

import org.jspecify.annotations.NullMarked;
