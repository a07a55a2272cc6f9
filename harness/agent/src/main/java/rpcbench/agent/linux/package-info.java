/** What Linux shows about a host and its processes in /proc and /sys. Elsewhere every answer is empty. */
@NullMarked
package rpcbench.agent.linux;

import org.jspecify.annotations.NullMarked;
