/** Plain values that both ends of a call share: addresses, units and failure kinds. */
@NullMarked
package rpcbench.core;

import org.jspecify.annotations.NullMarked;
