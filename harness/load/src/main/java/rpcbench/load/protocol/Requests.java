package rpcbench.load.protocol;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The requests of a target in some form, by their index in the mix. A request with no variable is encoded once. One with
 * variables is made anew from its number in the run, on any thread.
 */
public final class Requests<T> {
    private final List<Entry<T>> entries;
    private final @Nullable Lines<T> lines;

    /**
     * One request.
     *
     * @param sample the request itself, or if it varies, one example of it
     * @param byNumber absent if it never varies
     */
    public record Entry<T>(T sample, @Nullable LongFunction<T> byNumber) {
        public T toSend(long number) {
            return byNumber == null ? sample : byNumber.apply(number);
        }
    }

    /**
     * The lines of a calls file, which the request numbers go through in order.
     *
     * @param isFixed whether a line never varies
     */
    public record Lines<T>(int count, IntPredicate isFixed, LongFunction<T> byNumber) {
        /** Each start of a service has its own copy of what is kept, so the collector may drop one that is no longer used. */
        public Lines<T> withKept(AtomicReferenceArray<T> encoded) {
            SoftReference<AtomicReferenceArray<T>> reference = new SoftReference<>(encoded);
            return new Lines<>(count, isFixed, number -> {
                AtomicReferenceArray<T> kept = reference.get();
                T request = kept == null ? null : kept.getPlain((int) (number % count));
                return request != null ? request : byNumber.apply(number);
            });
        }
    }

    public Requests(List<Entry<T>> entries) {
        this(entries, null);
    }

    /** @param lines what is sent, if the entries are only examples */
    public Requests(List<Entry<T>> entries, @Nullable Lines<T> lines) {
        this.entries = entries;
        this.lines = lines;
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
        return lines == null
                ? entries.get(request).toSend(number)
                : lines.byNumber().apply(number);
    }

    /** For a call that is in flight. */
    T toSend(ReplyListener replies, long id) {
        return toSend(replies.request(id), replies.requestNumber(id));
    }

    /** Makes each line that never varies now, so that sending it converts nothing. */
    Requests<T> kept() {
        if (lines == null) {
            return this;
        }
        AtomicReferenceArray<T> encoded = new AtomicReferenceArray<>(lines.count());
        IntStream.range(0, lines.count())
                .parallel()
                .filter(lines.isFixed())
                .forEach(line -> encoded.set(line, toSend(0, line)));
        return new Requests<>(entries, lines.withKept(encoded));
    }

    /** Converts each sample now, and each line and each request that varies when it is sent. */
    public <R> Requests<R> map(Function<T, R> convert) {
        return new Requests<>(
                entries.stream()
                        .map(entry -> {
                            LongFunction<T> byNumber = entry.byNumber();
                            return new Entry<R>(
                                    convert.apply(entry.sample()),
                                    byNumber == null ? null : number -> convert.apply(byNumber.apply(number)));
                        })
                        .toList(),
                lines == null
                        ? null
                        : new Lines<>(lines.count(), lines.isFixed(), number -> convert.apply(toSend(0, number))));
    }
}
