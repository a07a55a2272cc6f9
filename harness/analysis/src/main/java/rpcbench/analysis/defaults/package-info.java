/** What changing a library's defaults gains. */
@NullMarked
package rpcbench.analysis.defaults;

import org.jspecify.annotations.NullMarked;
