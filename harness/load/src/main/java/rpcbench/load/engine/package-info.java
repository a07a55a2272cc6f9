/** The generator's engine. It owns the clock and the counts, for every protocol. */
@NullMarked
package rpcbench.load.engine;

import org.jspecify.annotations.NullMarked;
