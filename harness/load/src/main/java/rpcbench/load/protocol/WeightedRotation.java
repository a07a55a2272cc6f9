package rpcbench.load.protocol;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rpcbench.core.Units;

/**
 * Which request each request number stands for. The methods appear in proportion to their weights, spread evenly, and each
 * goes through its own requests in order and then starts again. It keeps no position, and is immutable.
 */
public final class WeightedRotation {
    public static final WeightedRotation SINGLE = new WeightedRotation(List.of(new Method("", 1, 1, false)));

    private static final int LINES_A_CYCLE = 100;

    private final List<Method> methods;
    private final List<Rows> tables;
    private final long limit;
    private final int[] firstRequest;

    /** For each place in a cycle: its method, and how often that method came earlier in the cycle. */
    private final int[] methodAt;

    private final int[] earlierInCycle;

    /** The request of each line of a calls file, which then decides the order in place of the weights. Otherwise empty. */
    private final int[] requestOfLine;

    private final int[] methodOfRequest;

    /**
     * Its requests follow those of the methods before it.
     *
     * @param alwaysNew whether a variable makes each request differ from all earlier ones
     */
    public record Method(String name, int weight, int requests, boolean alwaysNew) {}

    private record Rows(String file, long count, boolean reused) {}

    public WeightedRotation(List<Method> methods) {
        this(methods, List.of(), new int[0]);
    }

    /** Goes through the lines of a calls file, each of which stands for one of the methods' requests. */
    public static WeightedRotation inOrder(List<Method> methods, int[] requestOfLine) {
        return new WeightedRotation(methods, List.of(), requestOfLine);
    }

    private WeightedRotation(List<Method> methods, List<Rows> tables, int[] requestOfLine) {
        this.requestOfLine = requestOfLine;
        methodOfRequest = IntStream.range(0, methods.size())
                .flatMap(method ->
                        IntStream.range(0, methods.get(method).requests()).map(nth -> method))
                .toArray();
        this.methods = methods;
        this.tables = tables;
        limit = tables.stream()
                .filter(rows -> !rows.reused())
                .mapToLong(Rows::count)
                .min()
                .orElse(Long.MAX_VALUE);
        firstRequest = IntStream.range(0, methods.size())
                .map(index ->
                        methods.stream().limit(index).mapToInt(Method::requests).sum())
                .toArray();
        record Place(int method, int nth, double position) {}
        List<Place> cycle = IntStream.range(0, methods.size())
                .boxed()
                .flatMap(method -> IntStream.range(0, methods.get(method).weight())
                        .mapToObj(nth -> new Place(
                                method, nth, (nth + 0.5) / methods.get(method).weight())))
                .sorted(Comparator.comparingDouble(Place::position))
                .toList();
        methodAt = cycle.stream().mapToInt(Place::method).toArray();
        earlierInCycle = cycle.stream().mapToInt(Place::nth).toArray();
    }

    /**
     * The same, where each request number also takes one row of a file.
     *
     * @param reused whether to start again after the last row; if not, the load ends there
     */
    public WeightedRotation withRows(String file, long rows, boolean reused) {
        return new WeightedRotation(
                methods,
                Stream.concat(tables.stream(), Stream.of(new Rows(file, rows, reused)))
                        .toList(),
                requestOfLine);
    }

    public List<String> names() {
        return methods.stream().map(Method::name).toList();
    }

    /** Any run of this many numbers holds each method as often as its weight, or of a calls file, is a fair part of it. */
    public int cycleLength() {
        return requestOfLine.length > 0 ? Math.min(requestOfLine.length, LINES_A_CYCLE) : methodAt.length;
    }

    public int method(long number) {
        if (requestOfLine.length > 0) {
            return methodOfRequest[request(number)];
        }
        return methodAt.length == 1 ? 0 : methodAt[(int) (number % methodAt.length)];
    }

    public int request(long number) {
        if (requestOfLine.length > 0) {
            return requestOfLine[(int) (number % requestOfLine.length)];
        }
        int index = method(number);
        Method method = methods.get(index);
        if (method.requests() == 1) {
            return firstRequest[index];
        }
        long nth = number / methodAt.length * method.weight() + earlierInCycle[(int) (number % methodAt.length)];
        return firstRequest[index] + (int) (nth % method.requests());
    }

    /** The index of a method's first request. */
    public int firstRequest(int method) {
        return firstRequest[method];
    }

    /** After how many numbers the methods, their lines and the rows all repeat; {@code Long.MAX_VALUE} if they never do. */
    public long period() {
        BigInteger period = LongStream.concat(
                        methods.stream()
                                .mapToLong(method -> requestOfLine.length > 0
                                        ? requestOfLine.length
                                        : (long) cycleLength() * method.requests()),
                        tables.stream().mapToLong(Rows::count))
                .mapToObj(BigInteger::valueOf)
                .reduce(BigInteger.ONE, (a, b) -> a.multiply(b).divide(a.gcd(b)));
        return limit < Long.MAX_VALUE || period.bitLength() >= Long.SIZE ? Long.MAX_VALUE : period.longValue();
    }

    /** Whether a request of this method may be sent twice, since nothing in it is meant to be unique. */
    public boolean canRepeat(int method) {
        return limit == Long.MAX_VALUE && !methods.get(method).alwaysNew();
    }

    /** The first number that has no data. */
    public long limit() {
        return limit;
    }

    /** What to tell the user when the load reaches the {@link #limit}. */
    public String whyEnded() {
        Rows rows = tables.stream()
                .filter(each -> !each.reused() && each.count() == limit)
                .findFirst()
                .orElseThrow();
        return "the %s rows of %s have run out, and they may not be used again"
                .formatted(Units.count(rows.count()), rows.file());
    }

    /** A sentence for each file whose end is passed by the numbers below this one. */
    public List<String> repeatedBefore(long number) {
        List<String> repeated = new ArrayList<>();
        if (requestOfLine.length > 1
                && number > requestOfLine.length
                && !methods.stream().allMatch(Method::alwaysNew)) {
            repeated.add(describe("recorded calls", requestOfLine.length, number));
        }
        for (int index = 0; index < methods.size() && requestOfLine.length == 0; index++) {
            Method method = methods.get(index);
            long used = usesBefore(number, index);
            if (!method.alwaysNew() && method.requests() > 1 && used > method.requests()) {
                repeated.add(describe(
                        "lines of the data" + (methods.size() > 1 ? " of " + method.name() : ""),
                        method.requests(),
                        used));
            }
        }
        tables.stream()
                .filter(rows -> rows.reused()
                        && number > rows.count()
                        && !methods.stream().allMatch(Method::alwaysNew))
                .forEach(rows -> repeated.add(describe("rows of " + rows.file(), rows.count(), number)));
        return repeated;
    }

    private long usesBefore(long number, int method) {
        return number / methodAt.length * methods.get(method).weight()
                + IntStream.range(0, (int) (number % methodAt.length))
                        .filter(place -> methodAt[place] == method)
                        .count();
    }

    private static String describe(String what, long count, long used) {
        return "the %s %s ran out and started again, so each was sent up to %s times"
                .formatted(Units.count(count), what, Units.count((used + count - 1) / count));
    }
}
