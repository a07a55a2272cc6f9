package rpcbench.analysis.versus;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import rpcbench.model.watch.Frames;
import rpcbench.model.watch.SampledStack;
import rpcbench.model.watch.SampledStack.Figure;

/**
 * A method whose cost for each call grew by more than noise, in one figure.
 *
 * @param growth beyond what the old build's cost would be in the new build's conditions
 * @param stacks those of the new build that make up the cost
 */
record MethodGrowth(Cause cause, double growth, CallCosts stacks) {
    /** Of a whole call's cost. The compilers of two JVMs move less than this from one method to another. */
    private static final double LEAST_SHARE = 0.03;

    /** Of the method's own cost. */
    private static final double LEAST_RISE = 0.08;

    /** Hundreds of methods are compared, so each must pass a strict test. */
    private static final double STANDARD_ERRORS = 4;

    private static final int SAMPLES_FOR_TREND = 30;

    /** A new caller is named in place of the method that it calls, if the growth and its cost agree to within this share. */
    private static final double SAME_COST = 0.3;

    static List<MethodGrowth> find(Figure figure, CallCosts oldBuild, CallCosts newBuild) {
        CallCosts none = oldBuild.only(stack -> false);
        CallCosts old = oldBuild.only(stack -> stack.figure() == figure);
        Map<String, CallCosts> before = old.byMethod();
        Map<String, CallCosts> after =
                newBuild.only(stack -> stack.figure() == figure).byMethod();
        Set<String> oldFrames = oldBuild.frames();
        Set<String> newFrames = newBuild.frames();
        double trend = figure == Figure.CPU ? trend(before, after) : 1;
        double least = LEAST_SHARE * (figure == Figure.WAIT ? oldBuild.meanLatencyMicros() : old.mean());
        return after.entrySet().stream()
                .filter(each -> each.getValue().mean() >= least)
                .flatMap(each -> {
                    String method = each.getKey();
                    CallCosts now = each.getValue();
                    CallCosts was = before.getOrDefault(method, none);
                    CallCosts baseline =
                            oldFrames.contains(method) ? was : replaced(now.callerOf(method), old, newFrames);
                    double growth = now.mean() - trend * baseline.mean();
                    return Optional.of(of(method, figure, was.mean(), now, growth))
                            .filter(found -> growth >= least && isBeyondNoise(baseline, now, growth))
                            .map(found -> oldFrames.contains(method) ? found.orItsNewCaller(oldFrames) : found)
                            .stream();
                })
                .toList();
    }

    private static MethodGrowth of(String method, Figure figure, double old, CallCosts now, double growth) {
        String caller = now.callerOf(method);
        return new MethodGrowth(
                new Cause(method, figure, old, now.mean(), caller.isEmpty() ? null : caller), growth, now);
    }

    /** How much dearer the usual method is. A slower machine, or colder caches under less load, make them all dearer. */
    private static double trend(Map<String, CallCosts> before, Map<String, CallCosts> after) {
        double[] ratios = before.entrySet().stream()
                .filter(was -> was.getValue().samples() >= SAMPLES_FOR_TREND)
                .flatMap(was -> Optional.ofNullable(after.get(was.getKey())).stream()
                        .map(now -> now.mean() / was.getValue().mean()))
                .mapToDouble(Double::doubleValue)
                .sorted()
                .toArray();
        return ratios.length < 2 ? 1 : Math.max(1, ratios[(ratios.length - 1) / 2]);
    }

    /** What the caller spent in methods that the new build no longer has. A method that was only renamed has not grown. */
    private static CallCosts replaced(String caller, CallCosts old, Set<String> newFrames) {
        return old.only(stack -> {
            String method = CallCosts.chargedTo(stack);
            return !newFrames.contains(method)
                    && CallCosts.last(stack.frames().stream()
                                    .filter(frame -> !Frames.isLibrary(frame) && newFrames.contains(frame)))
                            .filter(kept -> !kept.equals(caller))
                            .isEmpty();
        });
    }

    /** Samples fall at random, so a count's variance is the count. The growth must also show in every window. */
    private static boolean isBeyondNoise(CallCosts was, CallCosts now, double growth) {
        double forSample = now.mean() / now.samples();
        double expected = now.mean() - growth;
        double variance = now.mean() * forSample + (was.samples() == 0 ? 0 : expected * expected / was.samples());
        return growth >= LEAST_RISE * expected
                && growth >= STANDARD_ERRORS * Math.sqrt(variance)
                && now.inWindows().getMin() > was.inWindows().getMax();
    }

    /** A helper that both builds have is not at fault if all its growth comes from one new method that calls it. */
    private MethodGrowth orItsNewCaller(Set<String> oldFrames) {
        Function<SampledStack, String> newCaller = stack -> CallCosts.last(
                        stack.frames().stream().filter(frame -> !Frames.isLibrary(frame) && !oldFrames.contains(frame)))
                .orElse("");
        return stacks.only(stack -> !newCaller.apply(stack).isEmpty())
                .heaviest(newCaller)
                .map(caller -> of(
                        caller,
                        cause.figure(),
                        0,
                        stacks.only(stack -> newCaller.apply(stack).equals(caller)),
                        growth))
                .filter(caller -> Math.abs(caller.cause.next() - growth) <= SAME_COST * growth)
                .orElse(this);
    }
}
