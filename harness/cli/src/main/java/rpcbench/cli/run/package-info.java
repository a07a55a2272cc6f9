/** Carrying out a plan through agents. */
@NullMarked
package rpcbench.cli.run;

import org.jspecify.annotations.NullMarked;
