/** Lists the methods of a service, and makes sample data for one. */
@NullMarked
package rpcbench.load.methods;

import org.jspecify.annotations.NullMarked;
