/** The ways to call a provider. */
@NullMarked
package rpcbench.client;

import org.jspecify.annotations.NullMarked;
