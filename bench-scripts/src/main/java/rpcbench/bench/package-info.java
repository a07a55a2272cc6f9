/** Benchmarks of rpcbench itself. The scripts beside this module run them. */
@NullMarked
package rpcbench.bench;

import org.jspecify.annotations.NullMarked;
