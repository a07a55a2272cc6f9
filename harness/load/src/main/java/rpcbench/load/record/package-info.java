/** Makes a calls file from logs, or from the bytes that pass through a relay. */
@NullMarked
package rpcbench.load.record;

import org.jspecify.annotations.NullMarked;
