/** Carries out a plan on hosts. It prints nothing: it reports to a listener. */
@NullMarked
package rpcbench.runner;

import org.jspecify.annotations.NullMarked;
