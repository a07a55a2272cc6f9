/** A user's Thrift IDL, and JSON written as its types and read back from them. */
@NullMarked
package rpcbench.schema;

import org.jspecify.annotations.NullMarked;
