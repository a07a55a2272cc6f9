/** The schedule of a run that ranks its cells. */
@NullMarked
package rpcbench.runner.rank;

import org.jspecify.annotations.NullMarked;
