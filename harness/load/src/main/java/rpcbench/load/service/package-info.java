/** Turns the description of a user's service into requests that the engine can send. */
@NullMarked
package rpcbench.load.service;

import org.jspecify.annotations.NullMarked;
