/** A stand-in for a user's own service. */
@NullMarked
package rpcbench.example;

import org.jspecify.annotations.NullMarked;
