/** The race and the check of a choice of server. */
@NullMarked
package rpcbench.runner.choose;

import org.jspecify.annotations.NullMarked;
