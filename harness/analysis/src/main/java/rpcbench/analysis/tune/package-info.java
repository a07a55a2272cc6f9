/** The search for better settings: how each try went, and what to try next. */
@NullMarked
package rpcbench.analysis.tune;

import org.jspecify.annotations.NullMarked;
