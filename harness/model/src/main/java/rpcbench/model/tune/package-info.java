/** What a search for better settings stores, and the commands that it runs. */
@NullMarked
package rpcbench.model.tune;

import org.jspecify.annotations.NullMarked;
