/** The service contract. */
@NullMarked
package rpcbench.idl;

import org.jspecify.annotations.NullMarked;
