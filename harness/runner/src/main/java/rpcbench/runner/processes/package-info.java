/** The processes that cells need, and which of them fit in memory together. */
@NullMarked
package rpcbench.runner.processes;

import org.jspecify.annotations.NullMarked;
