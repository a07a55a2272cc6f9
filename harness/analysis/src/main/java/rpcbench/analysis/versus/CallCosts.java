package rpcbench.analysis.versus;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.model.versus.BuildProfiles.Window;
import rpcbench.model.watch.Frames;
import rpcbench.model.watch.SampledStack;

/** What some stacks of one build cost for each call, in the windows in which it was profiled. */
public record CallCosts(List<Window> windows) {
    public CallCosts only(Predicate<SampledStack> which) {
        return new CallCosts(windows.stream()
                .map(window ->
                        with(window, window.stacks().stream().filter(which).toList()))
                .toList());
    }

    public double mean() {
        return stacks().mapToDouble(SampledStack::amount).sum() / calls();
    }

    /** The mean, split by a property of the stacks. */
    public <K> Map<K, Double> by(Function<SampledStack, K> key) {
        long calls = calls();
        return stacks().collect(groupingBy(key, summingDouble(stack -> stack.amount() / calls)));
    }

    /** The part of the mean that is charged to each method. */
    Map<String, CallCosts> byMethod() {
        List<Map<String, List<SampledStack>>> grouped = windows.stream()
                .map(window -> window.stacks().stream().collect(groupingBy(CallCosts::chargedTo)))
                .toList();
        return grouped.stream()
                .flatMap(methods -> methods.keySet().stream())
                .distinct()
                .collect(toMap(
                        method -> method,
                        method -> new CallCosts(IntStream.range(0, windows.size())
                                .mapToObj(index -> with(
                                        windows.get(index), grouped.get(index).getOrDefault(method, List.of())))
                                .toList())));
    }

    /** The innermost method of the service's own, with the library code below it. Without one, the innermost library's entry. */
    static String chargedTo(SampledStack stack) {
        return last(stack.frames().stream().filter(frame -> !Frames.isLibrary(frame)))
                .or(() -> last(stack.frames().stream().filter(frame -> !Frames.isJdk(frame))))
                .orElse(stack.frames().get(0));
    }

    /** The service's own method through which most of the cost comes to this one; empty if there is none. */
    String callerOf(String method) {
        return heaviest(stack -> last(stack.frames().stream()
                                .takeWhile(frame -> !frame.equals(method))
                                .filter(frame -> !Frames.isLibrary(frame)))
                        .orElse(""))
                .orElse("");
    }

    <K extends Comparable<K>> Optional<K> heaviest(Function<SampledStack, K> key) {
        return by(key).entrySet().stream()
                .max(Map.Entry.<K, Double>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey);
    }

    Set<String> frames() {
        return stacks().flatMap(stack -> stack.frames().stream()).collect(toSet());
    }

    long samples() {
        return stacks().mapToLong(SampledStack::samples).sum();
    }

    /** The cost for each call in each window. */
    DoubleSummaryStatistics inWindows() {
        return windows.stream()
                .mapToDouble(window -> new CallCosts(List.of(window)).mean())
                .summaryStatistics();
    }

    long calls() {
        return windows.stream().mapToLong(Window::calls).sum();
    }

    double meanLatencyMicros() {
        return windows.stream()
                        .mapToDouble(window -> window.calls() * window.meanLatencyMicros())
                        .sum()
                / calls();
    }

    double throughput() {
        return calls() / windows.stream().mapToDouble(Window::seconds).sum();
    }

    /** By Little's law. */
    double callsInFlight() {
        return throughput() * meanLatencyMicros() / 1e6;
    }

    static Optional<String> last(Stream<String> frames) {
        return frames.reduce((outer, inner) -> inner);
    }

    private Stream<SampledStack> stacks() {
        return windows.stream().flatMap(window -> window.stacks().stream());
    }

    private static Window with(Window window, List<SampledStack> stacks) {
        return new Window(window.calls(), window.seconds(), window.meanLatencyMicros(), stacks);
    }
}
