/** The agent, which starts, samples and stops one host's processes, and runs its drivers. */
@NullMarked
package rpcbench.agent;

import org.jspecify.annotations.NullMarked;
