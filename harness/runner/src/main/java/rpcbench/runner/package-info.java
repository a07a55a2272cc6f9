/** Carrying out a plan through agents. */
@NullMarked
package rpcbench.runner;

import org.jspecify.annotations.NullMarked;
