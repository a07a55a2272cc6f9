/** Decides what to measure next, from the records so far. */
@NullMarked
package rpcbench.runner.schedule;

import org.jspecify.annotations.NullMarked;
