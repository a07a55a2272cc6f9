/** Fast reads and writes of framed Thrift on Netty, for the server and for rpcbench's own clients. These types can change in any release. */
@NullMarked
package rpcbench.netty;

import org.jspecify.annotations.NullMarked;
