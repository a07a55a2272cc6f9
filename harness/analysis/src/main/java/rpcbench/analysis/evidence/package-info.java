/** A cell's trials, added up. */
@NullMarked
package rpcbench.analysis.evidence;

import org.jspecify.annotations.NullMarked;
