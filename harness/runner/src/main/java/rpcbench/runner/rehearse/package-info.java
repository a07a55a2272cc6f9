/** Starts, slows and stops instances of a service under load. */
@NullMarked
package rpcbench.runner.rehearse;

import org.jspecify.annotations.NullMarked;
