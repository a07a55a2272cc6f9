package rpcbench.load.methods;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps a sample finite. A type is not put inside itself, and types that refer to many others stop at some size. */
final class SampleBudget {
    private static final int MAX_OBJECTS = 300;

    private final Deque<Object> open = new ArrayDeque<>();
    private int objects;

    /** Empty if the object has to be left out. */
    <T> Optional<T> within(Object type, Supplier<T> sample) {
        if (open.contains(type) || objects == MAX_OBJECTS) {
            return Optional.empty();
        }
        objects++;
        open.push(type);
        T made = sample.get();
        open.pop();
        return Optional.of(made);
    }
}
