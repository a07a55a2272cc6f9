package rpcbench.agent.watch;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;

/** The readings of one metrics page during one window, without the figures that they cannot support. Not thread-safe. */
final class MetricsSeries {
    private static final Set<Figure> TOTALS =
            EnumSet.of(Figure.CPU_SECONDS, Figure.GC_SECONDS, Figure.JIT_SECONDS, Figure.ALLOCATED_BYTES);

    /** The eden grows a region at a time, so less than this is mostly rounding. */
    private static final double MIN_ALLOCATED_BYTES = 32 << 20;

    /** Without the size of the eden, fewer collections than this give no rate of allocation. */
    private static final int MIN_COLLECTIONS = 3;

    /** A page may be made some seconds before it arrives, so a total can grow by more than the time between readings allows. */
    private static final double DELAY_SECONDS = 5;

    private final List<Scrape> scrapes = new ArrayList<>();

    private record Scrape(ServiceReading reading, Optional<Double> startSeconds, Optional<Double> edenBytes) {}

    void add(double second, MetricsPage page) {
        scrapes.add(new Scrape(new ServiceReading(second, page.figures()), page.startSeconds(), page.edenBytes()));
    }

    boolean isEmpty() {
        return scrapes.isEmpty();
    }

    /** Whether the page came from more than one process, as behind a load balancer. One restart does not count. */
    boolean hasSeveralInstances() {
        List<Integer> changes = IntStream.range(1, scrapes.size())
                .filter(i -> !continues(scrapes.get(i - 1), scrapes.get(i)))
                .boxed()
                .toList();
        return changes.size() > 1 || changes.stream().anyMatch(i -> !restarted(scrapes.get(i - 1), scrapes.get(i)));
    }

    List<ServiceReading> readings() {
        boolean several = hasSeveralInstances();
        List<Double> allocated = allocatedBytes();
        List<ServiceReading> readings = new ArrayList<>();
        for (int i = 0; i < scrapes.size(); i++) {
            Map<Figure, Double> figures = new EnumMap<>(Figure.class);
            figures.putAll(scrapes.get(i).reading().figures());
            figures.remove(Figure.ALLOCATED_BYTES);
            if (!allocated.isEmpty()) {
                figures.put(Figure.ALLOCATED_BYTES, allocated.get(i));
            }
            if (several) {
                figures.keySet().removeAll(TOTALS);
            }
            // A share covers the time since the reading before, and before the first there was no load.
            if (i == 0) {
                figures.remove(Figure.CPU_SHARE);
                figures.remove(Figure.HOST_CPU_SHARE);
            }
            readings.add(new ServiceReading(scrapes.get(i).reading().second(), figures));
        }
        return readings;
    }

    /** One total for each reading, or none. The metric rises only at a collection, so what the eden holds is added. */
    private List<Double> allocatedBytes() {
        List<Double> totals = new ArrayList<>();
        double highest = 0;
        for (Scrape scrape : scrapes) {
            Optional<Double> collected = scrape.reading().get(Figure.ALLOCATED_BYTES);
            if (collected.isEmpty()) {
                return List.of();
            }
            // The metric follows a collection a moment late, when the eden is already empty.
            highest = Math.max(highest, collected.get() + scrape.edenBytes().orElse(0.0));
            totals.add(highest);
        }
        boolean exact = scrapes.stream().allMatch(scrape -> scrape.edenBytes().isPresent())
                ? !totals.isEmpty() && highest - totals.get(0) >= MIN_ALLOCATED_BYTES
                : totals.stream().distinct().count() > MIN_COLLECTIONS;
        boolean oneProcess =
                IntStream.range(1, scrapes.size()).allMatch(i -> continues(scrapes.get(i - 1), scrapes.get(i)));
        return exact && oneProcess ? totals : List.of();
    }

    private static boolean continues(Scrape before, Scrape after) {
        double seconds = after.reading().second() - before.reading().second() + DELAY_SECONDS;
        double cores = after.reading().get(Figure.CORES).orElse(256.0);
        return Math.abs(after.startSeconds().orElse(0.0) - before.startSeconds().orElse(0.0)) < 1e-3
                && TOTALS.stream().allMatch(figure -> growth(before, after, figure) >= 0)
                && growth(before, after, Figure.CPU_SECONDS) <= seconds * cores
                && growth(before, after, Figure.GC_SECONDS) <= seconds;
    }

    /** A process that has just started has used little CPU, and began later than the one before it. */
    private static boolean restarted(Scrape before, Scrape after) {
        double seconds = after.reading().second() - before.reading().second() + DELAY_SECONDS;
        return after.startSeconds().orElse(0.0) >= before.startSeconds().orElse(0.0)
                && growth(before, after, Figure.CPU_SECONDS) < 0
                && after.reading().get(Figure.CPU_SECONDS).orElse(0.0)
                        <= seconds * after.reading().get(Figure.CORES).orElse(1.0);
    }

    private static double growth(Scrape before, Scrape after, Figure figure) {
        return before.reading()
                .get(figure)
                .flatMap(was -> after.reading().get(figure).map(now -> now - was))
                .orElse(0.0);
    }
}
