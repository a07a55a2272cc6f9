package rpcbench.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hipparchus.stat.descriptive.rank.Median;
import rpcbench.wire.Units;

/** Measures contenders in shuffled rounds, and compares one with the best of the rest. */
final class Race {
    private static final int ROUNDS = 11;

    private Race() {}

    /** Prints a table row with the median of the rounds' ratios, and returns whether that meets the target. */
    static boolean run(String title, DoubleSupplier ours, Map<String, DoubleSupplier> rivals, double target) {
        List<DoubleSupplier> order = new ArrayList<>(rivals.values());
        order.add(ours);
        Map<DoubleSupplier, double[]> scores = new HashMap<>();
        Random random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            Collections.shuffle(order, random);
            for (DoubleSupplier contender : order) {
                scores.computeIfAbsent(contender, first -> new double[ROUNDS])[round] = contender.getAsDouble();
            }
        }
        Function<String, double[]> of = name -> requireNonNull(scores.get(rivals.get(name)));
        rivals.keySet().forEach(name -> System.err.println("  " + name + ": " + Units.figure(median(of.apply(name)))));
        String best = Collections.max(rivals.keySet(), Comparator.comparingDouble(name -> median(of.apply(name))));
        double[] own = requireNonNull(scores.get(ours));
        double[] ratios = IntStream.range(0, ROUNDS)
                .mapToDouble(round -> own[round] / of.apply(best)[round])
                .sorted()
                .toArray();
        boolean met = median(ratios) >= target;
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %s: %s | %.2f (%.2f to %.2f) | %.2f, %s |%n",
                title,
                Units.figure(median(own)),
                best,
                Units.figure(median(of.apply(best))),
                median(ratios),
                ratios[0],
                ratios[ROUNDS - 1],
                target,
                met ? "met" : "MISSED");
        return met;
    }

    static double median(double[] values) {
        return new Median().evaluate(values);
    }
}
