package rpcbench.core.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;

/** The rates of an open loop over time, such as {@code 100:10s,100..500:30s}. */
public record Stages(List<Stage> all) {
    public static final Syntax<Stages> SYNTAX = new Syntax<>("RATE[..RATE]:TIME,...", Stages::parse, Stages::toString);

    private static final int MAX_STAGES = 50;
    private static final Syntax<Double> RATE = Syntax.rate(10_000_000);
    private static final Syntax<Duration> LENGTH = Syntax.time(Duration.ofMillis(100), Duration.ofHours(24));
    private static final Pattern STAGE = Pattern.compile("([^:]+?)(?:\\.\\.([^:]+))?:([^:]+)");

    /** A time in which the rate, in requests a second, moves in a straight line from one value to another. */
    public record Stage(double from, double to, Duration length) {
        public double meanRate() {
            return (from + to) / 2;
        }

        /** How many requests are due in it. */
        public double requests() {
            return meanRate() * Units.seconds(length);
        }

        /** The time from its start until this many of its requests have been due. */
        public double secondsUntil(double requests) {
            double slope = (to - from) / Units.seconds(length);
            // Solves from * t + slope * t^2 / 2 = requests, in the form that also holds when the slope is 0.
            return requests == 0
                    ? 0
                    : 2 * requests / (from + Math.sqrt(Math.max(0, from * from + 2 * slope * requests)));
        }

        @Override
        public String toString() {
            return RATE.format(from) + (from == to ? "" : ".." + RATE.format(to)) + ":" + LENGTH.format(length);
        }
    }

    public static Stages parse(String typed) {
        Stages stages = new Stages(
                Arrays.stream(typed.split(",", -1)).map(Stages::parseStage).toList());
        if (stages.all.size() > MAX_STAGES) {
            throw new BadInputException("has " + stages.all.size() + " stages; the limit is " + MAX_STAGES);
        } else if (stages.length().compareTo(Duration.ofHours(24)) > 0) {
            throw new BadInputException("lasts " + Units.formatTime(stages.length()) + "; the limit is 24h");
        } else if (stages.peakRate() == 0) {
            throw new BadInputException("sends nothing: every rate is 0");
        }
        return stages;
    }

    public Duration length() {
        return all.stream().map(Stage::length).reduce(Duration.ZERO, Duration::plus);
    }

    public double peakRate() {
        return all.stream()
                .mapToDouble(stage -> Math.max(stage.from(), stage.to()))
                .max()
                .orElseThrow();
    }

    /** The rate for a warm-up: where the first stage that sends anything begins, or a tenth of a ramp from 0. */
    public double openingRate() {
        Stage first =
                all.stream().filter(stage -> stage.meanRate() > 0).findFirst().orElseThrow();
        return first.from() > 0 ? first.from() : Math.ceil(first.to() * 10) / 100;
    }

    /** How many requests are due from the start until this time. */
    public double requestsUntil(double seconds) {
        double requests = 0;
        double left = seconds;
        for (Stage stage : all) {
            double length = Units.seconds(stage.length());
            double part = Math.max(0, Math.min(left, length));
            requests += part * (stage.from() + (stage.to() - stage.from()) * part / length / 2);
            left -= length;
        }
        return requests;
    }

    @Override
    public String toString() {
        return all.stream().map(Stage::toString).collect(Collectors.joining(","));
    }

    private static Stage parseStage(String typed) {
        Matcher stage = STAGE.matcher(typed.strip());
        if (!stage.matches()) {
            throw new BadInputException(
                    Words.quote(typed.strip())
                            + " is not a stage such as 100:10s or 100..500:30s; a comma separates stages, so write 1000, not 1,000");
        }
        double from = parseRate(stage.group(1));
        return new Stage(from, stage.group(2) == null ? from : parseRate(stage.group(2)), LENGTH.parse(stage.group(3)));
    }

    private static double parseRate(String typed) {
        return typed.strip().matches("(?i)0+(\\.0+)?\\s*(/s|/sec|rps)?") ? 0 : RATE.parse(typed);
    }
}
