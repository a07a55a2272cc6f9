/** What is recorded of a user's own service while it is under load. */
@NullMarked
package rpcbench.model.watch;

import org.jspecify.annotations.NullMarked;
