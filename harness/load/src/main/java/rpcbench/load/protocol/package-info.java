/** Protocol adapters. Each moves and checks bytes, and has no timing of its own. */
@NullMarked
package rpcbench.load.protocol;

import org.jspecify.annotations.NullMarked;
