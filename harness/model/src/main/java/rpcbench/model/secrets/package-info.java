/** Finds secrets in text, and keeps them out of everything that is written or printed. */
@NullMarked
package rpcbench.model.secrets;

import org.jspecify.annotations.NullMarked;
