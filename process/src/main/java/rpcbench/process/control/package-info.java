/** How a parent process steers and samples a child, over the child's standard input and output. */
@NullMarked
package rpcbench.process.control;

import org.jspecify.annotations.NullMarked;
