/** Reads the output of ab and wrk as people keep it: among prompts and notes, trimmed, and many results to a file. */
@NullMarked
package rpcbench.load.saved;

import org.jspecify.annotations.NullMarked;
