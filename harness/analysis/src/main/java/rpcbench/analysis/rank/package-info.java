/** Where a race between the cells of a plan stands, and what it needs next. */
@NullMarked
package rpcbench.analysis.rank;

import org.jspecify.annotations.NullMarked;
