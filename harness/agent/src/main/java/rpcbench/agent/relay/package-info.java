/** Passes bytes between two sockets, to delay them or to let a listener read them. */
@NullMarked
package rpcbench.agent.relay;

import org.jspecify.annotations.NullMarked;
