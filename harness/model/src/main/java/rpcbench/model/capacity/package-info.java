/** What a capacity search stores about its goal. */
@NullMarked
package rpcbench.model.capacity;

import org.jspecify.annotations.NullMarked;
