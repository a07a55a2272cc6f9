/** The commands. */
@NullMarked
package rpcbench.cli;

import org.jspecify.annotations.NullMarked;
