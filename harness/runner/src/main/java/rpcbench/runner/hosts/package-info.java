/** Reaching hosts: each kind only starts an agent, and everything else is the same for all. */
@NullMarked
package rpcbench.runner.hosts;

import org.jspecify.annotations.NullMarked;
