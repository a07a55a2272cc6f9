/** What a run of one load stores about its goal. */
@NullMarked
package rpcbench.model.measure;

import org.jspecify.annotations.NullMarked;
