/** Races the rivals of each question until the choice is known or the budget is spent. */
@NullMarked
package rpcbench.runner.race;

import org.jspecify.annotations.NullMarked;
