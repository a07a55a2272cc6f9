package rpcbench.cli;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rpcbench.analysis.capacity.Capacity;
import rpcbench.analysis.capacity.CapacityAnalysis;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Syntax;
import rpcbench.model.RunFolder;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.process.service.Commands;
import rpcbench.report.SizeReport;

/** The {@code size} command. */
@Command(name = "size", description = "Works out a peak rate, machines, threads and a pool size.", sortOptions = false)
final class SizeCommand implements Runnable {
    private static final Syntax<Double> RATE = Syntax.rate(Integer.MAX_VALUE);
    private static final Syntax<Duration> TIME = Syntax.time(Duration.ofNanos(1000), Duration.ofHours(1));
    private static final Pattern LARGE =
            Pattern.compile("(?i)(\\d{1,6}(?:\\.\\d{1,2})?)\\s*(thousand|k|million|m|billion|bn?)");

    @Option(names = "--rate", paramLabel = "RATE", description = "calls a second at the peak.")
    private @Nullable String rate;

    @Option(names = "--daily", paramLabel = "N", description = "or requests a day, such as 30000000 or 30M.")
    private @Nullable String daily;

    @Option(
            names = "--peak",
            paramLabel = "A/B",
            description = "A%% of a day's requests come in B%% of it. Default: 80/20.")
    private String peak = "80/20";

    @Option(
            names = "--capacity",
            paramLabel = "RATE|DIR",
            description = "what one machine carries, or a capacity run that measured it; its safe rate, if it has one.")
    private @Nullable String capacity;

    @Option(
            names = {"--utilisation", "--utilization"},
            paramLabel = "PERCENT",
            description = "how full a machine, a thread or a pool may run. Default: 100%%.")
    private String utilisation = "100%";

    @Option(names = "--spare", paramLabel = "N", description = "machines that may fail. Default: 0.")
    private String spare = "0";

    @Option(names = "--service-time", paramLabel = "TIME", description = "how long a call holds a thread.")
    private @Nullable String service;

    @Option(names = "--timeout", paramLabel = "TIME", description = "how long a caller waits for it.")
    private @Nullable String timeout;

    @Option(
            names = "--consumers",
            paramLabel = "N",
            description = "how many callers share the rate, each with a pool. Default: 1.")
    private String consumers = "1";

    @Option(names = "--json", paramLabel = "FILE", description = "also write the figures to this file.")
    private @Nullable OutputFile json;

    private final SizeReport report = new SizeReport();

    @Override
    public void run() {
        if ((rate == null) == (daily == null) || (rate != null && capacity == null && service == null)) {
            throw new BadInputException("give --daily, or --rate with --capacity or --service-time");
        } else if (timeout != null && service == null) {
            throw new BadInputException("--timeout needs --service-time");
        }
        double share = Commands.flag("--utilisation", Syntax.share(), asPercent(utilisation));
        int spares = Commands.flag("--spare", Syntax.count(0, 1_000_000), spare);
        if (share == 0 || (spares > 0 && capacity == null)) {
            throw new BadInputException(share == 0 ? "--utilisation must be above 0%" : "--spare needs --capacity");
        }
        double load = daily == null ? Commands.flag("--rate", RATE, requireNonNull(rate)) : peakRate(daily);
        long machines = capacity == null ? 1 : machines(load, capacity, share, spares);
        if (service != null) {
            Duration time = Commands.flag("--service-time", TIME, service);
            Duration limit = timeout == null ? null : Commands.flag("--timeout", TIME, timeout);
            report.threads(load, machines, time, limit, share);
            report.pool(load, Commands.flag("--consumers", Syntax.count(1, 1_000_000), consumers), time, limit, share);
        }
        System.out.print(report.text());
        OutputFile.write(json, report::json);
    }

    /** Nobody plans for 1% or less, so a bare number up to 1 is a share, and a larger one a percentage. */
    private static String asPercent(String typed) {
        if (!typed.matches("\\d{1,3}(\\.\\d{1,6})?|\\.\\d{1,6}")) {
            return typed;
        }
        BigDecimal number = new BigDecimal(typed);
        return (number.compareTo(BigDecimal.ONE) <= 0 ? number.movePointRight(2) : number).toPlainString() + "%";
    }

    private double peakRate(String typed) {
        Matcher large = LARGE.matcher(typed.strip());
        double requests = large.matches()
                ? Double.parseDouble(large.group(1))
                        * switch (Character.toLowerCase(large.group(2).charAt(0))) {
                            case 'b' -> 1e9;
                            case 'm' -> 1e6;
                            default -> 1e3;
                        }
                : Commands.flag("--daily", new Syntax<>("N", Units::parseCount, String::valueOf), typed);
        List<Double> shares = Arrays.stream(peak.split("[/:]", -1))
                .map(part -> Commands.flag("--peak", Syntax.share(), part.replace("%", "") + "%"))
                .toList();
        if (requests == 0 || shares.size() != 2 || shares.get(1) == 0 || shares.get(0) < shares.get(1)) {
            throw new BadInputException(
                    requests == 0
                            ? "--daily must be above 0"
                            : "--peak is a share of the requests over a smaller share of the day, such as 80/20");
        }
        return report.peakRate(requests, shares.get(0), shares.get(1));
    }

    /** What stands behind a target's address cannot be seen. */
    private static String countedAs(Capacity cell) {
        if (cell.settings().hasTarget()) {
            return cell.machines() == 1
                    ? "one address, taken to be one machine,"
                    : cell.machines() + " addresses, taken to be one machine each,";
        }
        return cell.machines() == 1 ? "one provider" : cell.machines() + " providers";
    }

    /** A closed loop's throughput is what a setup does flat out, whatever its latency, so only a search will do. */
    private long machines(double load, String typed, double share, int spares) {
        if (!Files.isDirectory(Path.of(typed))) {
            return report.machines(load, Commands.flag("--capacity", RATE, typed), share, spares, "");
        }
        String none = typed + " holds no measured capacity; rpcbench capacity finds one";
        if (!(Goals.report(RunFolder.existing(Path.of(typed)).read()).comparable() instanceof CapacityAnalysis run)) {
            throw new BadInputException(none);
        }
        ToDoubleFunction<Capacity> each = cell -> cell.dependableRate() / cell.machines();
        boolean hasCapacity = run.capacities().stream().anyMatch(cell -> cell.rate() > 0);
        Capacity best = run.capacities().stream()
                .filter(cell -> cell.dependableRate() > 0)
                .max(Comparator.comparingDouble(each))
                .orElseThrow(() -> new BadInputException(
                        hasCapacity
                                ? typed
                                        + " looked for a safe rate and has none; to size on its capacity all the same, give that as a number"
                                : none));
        return report.machines(load, each.applyAsDouble(best), share, spares, source(run, best));
    }

    private static String source(CapacityAnalysis run, Capacity cell) {
        CapacityGoal goal = run.goal();
        String held = "%s held %s/s for %s on %s under %s"
                .formatted(
                        run.label(cell),
                        Units.figure(cell.rate()),
                        Units.formatTime(cell.heldFor()),
                        countedAs(cell),
                        goal.objective());
        if (goal.survive() == null) {
            return held
                    + (cell.floors().isEmpty() ? "" : "; that is a floor, so fewer machines may do")
                    + sharedLimit(cell);
        }
        return held
                + "; this uses its safe rate of %s/s, from which it recovers after a burst of %s"
                        .formatted(
                                Units.figure(cell.dependableRate()),
                                Units.formatTime(goal.survive().length()))
                + cell.safeRate().orElseThrow().caveats().stream()
                        .map(caveat -> "; " + caveat + ", so more machines may be needed")
                        .collect(Collectors.joining())
                + sharedLimit(cell);
    }

    /** Machines add up only if each has its own limit. */
    private static String sharedLimit(Capacity cell) {
        boolean isUnknown = cell.settings().hasTarget() && cell.limits().isEmpty();
        return cell.dependency()
                .map(
                        limit -> ". The limit lay in a dependency (" + limit.evidence()
                                + "). More machines would share it, so this number holds only if the dependency carries the whole rate")
                .orElse(
                        isUnknown
                                ? ". What limited it is not known. If that was a dependency, such as a database, more machines would share it"
                                : "");
    }
}
