/** What a run that was made from saved output stores about its goal. */
@NullMarked
package rpcbench.model.imported;

import org.jspecify.annotations.NullMarked;
