package rpcbench.analysis.rank;

import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import rpcbench.analysis.decide.Rivals;

/**
 * Where the race for one question stands.
 *
 * @param racing the cells of the next round: first those that have too few rounds, and then the best first
 * @param dropped the cells that need no more rounds; one can come back if the others fall behind it
 * @param failed the cells with a failed trial
 * @param leader the cell with the best figure; the recommendation may be a simpler one that is as good
 * @param maxLoss the lowest bound on the loss of any cell; absent until there are enough rounds
 * @param rounds how many the question has had
 */
public record Standing(
        Rivals rivals,
        List<Integer> racing,
        List<Integer> dropped,
        List<Integer> failed,
        OptionalInt leader,
        OptionalDouble maxLoss,
        boolean decided,
        int rounds,
        Next next) {
    /** What the question needs now. */
    public enum Next {
        /** Another round of the racing cells, on the JVMs that are running. */
        ROUND,
        /** Fresh JVMs for the racing cells. */
        FORK,
        DONE
    }
}
