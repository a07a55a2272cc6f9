/** Plain values that both ends of a call share: addresses, units and failure kinds. */
@NullMarked
package rpcbench.wire;

import org.jspecify.annotations.NullMarked;
