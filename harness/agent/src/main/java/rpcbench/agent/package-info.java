/** One host's hands: the agent starts, samples and stops that host's processes, and runs its drivers. */
@NullMarked
package rpcbench.agent;

import org.jspecify.annotations.NullMarked;
