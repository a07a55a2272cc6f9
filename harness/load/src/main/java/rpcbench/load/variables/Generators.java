package rpcbench.load.variables;

import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;
import rpcbench.core.BadInputException;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.service.TargetFiles;

/** The kinds of {@code --var}. */
final class Generators {
    /** A sequence must be able to grow by this much in the field that it is sent in. */
    static final long SEQUENCE_ROOM = 1_000_000_000;

    private static final String NUMBER = "([+-]?\\d{1,18})";
    private static final Pattern RANGE = Pattern.compile(NUMBER + "\\s*\\.\\.\\s*" + NUMBER);
    private static final double EULERS_CONSTANT = 0.5772156649;
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private Generators() {}

    /** The definition stays out of every message, in case it is a credential that was given by mistake. */
    static Variable parse(String name, String definition, long seed, TargetFiles sources) {
        String[] parts = definition.strip().split("\\s*:\\s*", 2);
        String kind = parts[0].toLowerCase(Locale.ROOT);
        String argument = parts.length < 2 ? "" : parts[1];
        // Each name has its own stream of random values.
        long key = new SplittableRandom(seed * GOLDEN_GAMMA + name.hashCode()).nextLong();
        if (kind.equals("env") && !argument.isEmpty()) {
            String value = sources.environment(argument);
            Secrets.SCRUBBER.learn(name, value);
            return new Variable(name, Variable.Kind.SECRET, values -> value);
        } else if (kind.equals("now") && argument.isEmpty()) {
            return new Variable(name, Variable.Kind.CLOCK, values -> Long.toString(values.nowMillis()));
        } else if (kind.equals("uuid") && argument.isEmpty()) {
            return new Variable(name, Variable.Kind.UNIQUE, values -> uuid(key, values.number()));
        } else if (kind.equals("sequence") && argument.matches(NUMBER + "?")) {
            long first = argument.isEmpty() ? 1 : Long.parseLong(argument);
            return new Variable(
                    name,
                    Variable.Kind.UNIQUE,
                    within(first, first + SEQUENCE_ROOM, values -> first + values.number()));
        }
        Matcher range = RANGE.matcher(argument);
        if (!kind.matches("random|zipf") || !range.matches()) {
            throw new BadInputException(
                    "write one of sequence:1, uuid, random:1..1000, zipf:1..1000, now and env:NAME, with whole numbers of up to 18 digits");
        }
        long low = Long.parseLong(range.group(1));
        long high = Long.parseLong(range.group(2));
        if (low > high) {
            throw new BadInputException("the range must start at its lower end");
        }
        return new Variable(
                name,
                Variable.Kind.GENERATED,
                within(
                        low,
                        high,
                        kind.equals("zipf")
                                ? values -> low - 1 + zipf(random(key, values.number()), high - low + 1)
                                : values -> random(key, values.number()).nextLong(low, high + 1)));
    }

    private static Function<Values, String> within(long low, long high, ToLongFunction<Values> usual) {
        return values -> Long.toString(
                switch (values.pick()) {
                    case USUAL -> usual.applyAsLong(values);
                    case LOWEST -> low;
                    case HIGHEST -> high;
                });
    }

    /** Split, since the streams of two plain seeds can be the same stream, one step apart. */
    private static SplittableRandom random(long key, long number) {
        return new SplittableRandom(key + 2 * number * GOLDEN_GAMMA).split();
    }

    private static String uuid(long key, long number) {
        SplittableRandom random = random(key, number);
        return new UUID((random.nextLong() & ~0xf000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE)
                .toString();
    }

    /**
     * A rank from 1 to the count, with a chance in proportion to 1/rank. The sampler's ranks end at the largest int. Those
     * beyond it lie so close together that their logarithms are evenly spread.
     */
    private static long zipf(SplittableRandom random, long count) {
        int sampled = (int) Math.min(count, Integer.MAX_VALUE);
        double beyond = Math.log((double) count / sampled);
        double draw = random.nextDouble(Math.log(sampled) + EULERS_CONSTANT + beyond);
        return draw < beyond
                ? Math.min(count, (long) (sampled * Math.exp(draw)))
                : RejectionInversionZipfSampler.of(random::nextLong, sampled, 1).sample();
    }
}
