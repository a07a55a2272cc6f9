package rpcbench.load.turns;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The order in which rivals take their turns: a Williams design. In one cycle of passes, each rival has each position
 * equally often, and within the passes it follows each other rival equally often.
 */
public final class TurnOrder {
    private TurnOrder() {}

    /** How many passes one cycle has. */
    public static int balancedPasses(int rivals) {
        return rivals % 2 == 0 ? rivals : 2 * rivals;
    }

    /** The rival of each turn, pass after pass. The same seed gives the same order on every host. */
    public static List<Integer> of(int rivals, int passes, long seed) {
        Random random = new Random(seed);
        List<Integer> turns = new ArrayList<>();
        while (turns.size() < rivals * passes) {
            List<Integer> labels = shuffled(rivals, random);
            for (int row : shuffled(balancedPasses(rivals), random)) {
                for (int position = 0; position < rivals; position++) {
                    // An odd number of rivals needs each row backwards as well.
                    int column = row < rivals ? position : rivals - 1 - position;
                    int offset = column % 2 == 1 ? (column + 1) / 2 : rivals - column / 2;
                    turns.add(labels.get((row + offset) % rivals));
                }
            }
        }
        return List.copyOf(turns.subList(0, rivals * passes));
    }

    private static List<Integer> shuffled(int count, Random random) {
        List<Integer> numbers =
                new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(numbers, random);
        return numbers;
    }
}
