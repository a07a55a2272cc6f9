/** What a gate between two builds stores about its goal. */
@NullMarked
package rpcbench.model.versus;

import org.jspecify.annotations.NullMarked;
