/** What a run records, as plain values and as files. */
@NullMarked
package rpcbench.model;

import org.jspecify.annotations.NullMarked;
