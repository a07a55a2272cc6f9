/** The drivers: the built-in generator, ab and wrk, behind one interface. */
@NullMarked
package rpcbench.load;

import org.jspecify.annotations.NullMarked;
