/** Measures two builds of a service until the gate can decide. */
@NullMarked
package rpcbench.runner.versus;

import org.jspecify.annotations.NullMarked;
