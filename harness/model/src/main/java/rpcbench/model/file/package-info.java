/** Reading users' files, and writing whole ones. */
@NullMarked
package rpcbench.model.file;

import org.jspecify.annotations.NullMarked;
