/** Watches a user's own service from outside: its processes, its JVM and its metrics. */
@NullMarked
package rpcbench.agent.watch;

import org.jspecify.annotations.NullMarked;
