package rpcbench.load.protocol;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The requests of a target in some form, by their index in the mix. A request with no variable is encoded once. One with
 * variables is made anew from its number in the run, on any thread.
 */
public final class Requests<T> {
    private final List<Entry<T>> entries;

    /**
     * One request.
     *
     * @param sample the request itself, or if it varies, one example of it
     * @param byNumber absent if it never varies
     */
    public record Entry<T>(T sample, @Nullable LongFunction<T> byNumber) {}

    public Requests(List<Entry<T>> entries) {
        this.entries = entries;
    }

    /** Requests that never vary. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T> Requests<T> of(T... fixed) {
        return new Requests<>(
                Arrays.stream(fixed).map(request -> new Entry<T>(request, null)).toList());
    }

    /** For what does not vary, such as how the reply is checked. Never send it. */
    public T sample(int request) {
        return entries.get(request).sample();
    }

    public List<T> samples() {
        return entries.stream().map(Entry::sample).toList();
    }

    public T toSend(int request, long number) {
        Entry<T> entry = entries.get(request);
        LongFunction<T> byNumber = entry.byNumber();
        return byNumber == null ? entry.sample() : byNumber.apply(number);
    }

    /** For a call that is in flight. */
    T toSend(ReplyListener replies, long id) {
        return toSend(replies.request(id), replies.requestNumber(id));
    }

    /** Converts each sample now, and each request that varies when it is sent. */
    public <R> Requests<R> map(Function<T, R> convert) {
        return new Requests<>(entries.stream()
                .map(entry -> {
                    LongFunction<T> byNumber = entry.byNumber();
                    return new Entry<R>(
                            convert.apply(entry.sample()),
                            byNumber == null ? null : number -> convert.apply(byNumber.apply(number)));
                })
                .toList());
    }
}
