/** Carries out a search for better settings. */
@NullMarked
package rpcbench.runner.tune;

import org.jspecify.annotations.NullMarked;
