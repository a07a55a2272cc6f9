package rpcbench.load.protocol;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which request each turn makes. Methods take turns by weight, spread evenly, and each goes round its own requests. It
 * keeps no position, so threads and hosts that take every n-th turn together make the same requests as one would.
 */
public final class WeightedRotation {
    public static final WeightedRotation SINGLE = new WeightedRotation(List.of(new Method("", 1, 1)));

    private final List<Method> methods;
    private final int[] firstRequest;
    private final int[] methodOfTurn;
    private final int[] earlierTurns;

    /** Its requests follow those of the methods before it. */
    public record Method(String name, int weight, int requests) {}

    public WeightedRotation(List<Method> methods) {
        this.methods = methods;
        firstRequest = IntStream.range(0, methods.size())
                .map(index ->
                        methods.stream().limit(index).mapToInt(Method::requests).sum())
                .toArray();
        record Turn(int method, int nth, double position) {}
        List<Turn> turns = IntStream.range(0, methods.size())
                .boxed()
                .flatMap(method -> IntStream.range(0, methods.get(method).weight())
                        .mapToObj(nth -> new Turn(
                                method, nth, (nth + 0.5) / methods.get(method).weight())))
                .sorted(Comparator.comparingDouble(Turn::position))
                .toList();
        methodOfTurn = turns.stream().mapToInt(Turn::method).toArray();
        earlierTurns = turns.stream().mapToInt(Turn::nth).toArray();
    }

    public List<String> names() {
        return methods.stream().map(Method::name).toList();
    }

    public int method(long turn) {
        return methodOfTurn.length == 1 ? 0 : methodOfTurn[(int) (turn % methodOfTurn.length)];
    }

    public int request(long turn) {
        int index = method(turn);
        Method method = methods.get(index);
        if (method.requests() == 1) {
            return firstRequest[index];
        }
        long nth = turn / methodOfTurn.length * method.weight() + earlierTurns[(int) (turn % methodOfTurn.length)];
        return firstRequest[index] + (int) (nth % method.requests());
    }
}
