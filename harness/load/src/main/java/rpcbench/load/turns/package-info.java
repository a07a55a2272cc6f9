/** Short turns, or turns: what a driver is asked to do, the order of the rivals, and what comes back. */
@NullMarked
package rpcbench.load.turns;

import org.jspecify.annotations.NullMarked;
