/** What a choice of server for given numbers stores. */
@NullMarked
package rpcbench.model.choose;

import org.jspecify.annotations.NullMarked;
