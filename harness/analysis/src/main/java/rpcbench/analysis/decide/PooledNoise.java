package rpcbench.analysis.decide;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;

/**
 * The variance of a round in a typical one of several series. A few rounds can agree by chance, so each borrows from the others.
 *
 * @param freedom how many degrees of freedom that adds
 */
public record PooledNoise(double variance, int freedom) {
    public static final PooledNoise NONE = new PooledNoise(0, 0);

    /** Cells may differ in noise, so the others never count for more than this many rounds of a cell's own. */
    private static final int MAX_FREEDOM = 8;

    /** Of the cells' own figures. */
    public static PooledNoise ofEach(List<Series> cells) {
        return of(cells.stream()
                .filter(cell -> cell.figure() > 0)
                .map(cell -> new Differences(cell, cell.withoutNoise())));
    }

    /** Of the gap between each cell and the next. */
    static PooledNoise ofNeighbours(List<Series> ranked) {
        return of(IntStream.range(1, ranked.size())
                .mapToObj(place -> new Differences(ranked.get(place - 1), ranked.get(place))));
    }

    private static PooledNoise of(Stream<Differences> all) {
        List<Differences> pairs = all.filter(Differences::arePaired).toList();
        // The median keeps one erratic cell out of the others' noise. A sample variance is more often below the true
        // one than above it, which the divisor undoes.
        double[] variances = pairs.stream()
                .mapToDouble(pair -> pair.variance() / Math.pow(1 - 2.0 / 9 / pair.freedom(), 3))
                .toArray();
        int freedom =
                pairs.stream().mapToInt(Differences::freedom).sorted().skip(1).sum();
        return pairs.isEmpty()
                ? NONE
                : new PooledNoise(StatUtils.percentile(variances, 50), Math.min(MAX_FREEDOM, freedom));
    }
}
