/** Calls files: one call on each line, as {@code record} writes them and {@code --calls} replays them. */
@NullMarked
package rpcbench.model.calls;

import org.jspecify.annotations.NullMarked;
