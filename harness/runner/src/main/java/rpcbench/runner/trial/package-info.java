/** Runs one trial on processes that are already up. */
@NullMarked
package rpcbench.runner.trial;

import org.jspecify.annotations.NullMarked;
