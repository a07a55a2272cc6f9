/** How much a setup carries, and how much of it a load needs. */
@NullMarked
package rpcbench.analysis.sizing;

import org.jspecify.annotations.NullMarked;
