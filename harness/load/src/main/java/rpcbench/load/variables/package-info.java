/** The values that change from one request to the next, and the texts that they are filled into. */
@NullMarked
package rpcbench.load.variables;

import org.jspecify.annotations.NullMarked;
