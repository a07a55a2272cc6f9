/** The analysis of saved output. */
@NullMarked
package rpcbench.analysis.imported;

import org.jspecify.annotations.NullMarked;
