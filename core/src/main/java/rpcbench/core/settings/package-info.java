/** The matrix keys: one definition serves a plan, a flag and a stored run. */
@NullMarked
package rpcbench.core.settings;

import org.jspecify.annotations.NullMarked;
