package rpcbench.analysis.decide;

import java.util.Arrays;
import java.util.Random;
import rpcbench.model.TurnRound;

/**
 * A made-up machine. Its speed wanders by 5% a round, each cell has noise of its own, and one sample in twenty loses
 * 10% to 40%. Each JVM keeps an offset for as long as it runs.
 */
final class Machine {
    private final Random random;
    private final double[] noise;
    private final double[] offsets;
    private final double offset;
    private double drift;
    private double pauseSeconds;

    /** @param offset the standard deviation of the difference between two JVMs */
    Machine(Random random, int cells, double offset) {
        this.random = random;
        this.offset = offset;
        noise = random.doubles(cells, 0.03, 0.07).toArray();
        offsets = new double[cells];
        startJvms();
    }

    /** From now on, each cell is paused for this long in one round of forty. */
    Machine withPauses(double seconds) {
        pauseSeconds = seconds;
        return this;
    }

    /** Gives each cell this much noise of its own. */
    Machine withNoise(double deviation) {
        Arrays.fill(noise, deviation);
        return this;
    }

    void startJvms() {
        for (int cell = 0; cell < offsets.length; cell++) {
            offsets[cell] = offset / Math.sqrt(2) * random.nextGaussian();
        }
    }

    void nextRound() {
        drift = 0.95 * drift + 0.05 * random.nextGaussian();
    }

    /**
     * A cell's turns in this round. Their length varies by a quarter.
     *
     * @param rate its true calls a second
     * @param failing the share of its calls that fail, which must be small
     */
    TurnRound.Part turns(int cell, double rate, double seconds, double failing) {
        double working = seconds * random.nextDouble(0.75, 1.25);
        long calls = Math.round(rate * working * sample(cell));
        long failed = failing == 0
                ? 0
                : random.doubles(20).filter(draw -> draw < calls * failing / 20).count();
        return new TurnRound.Part(cell, calls - failed, failed, working + pauseSeconds());
    }

    /** What a cell whose true speed is 1 shows in this round. */
    double sample(int cell) {
        double outlier = random.nextInt(20) == 0 ? random.nextDouble(0.6, 0.9) : 1;
        return outlier * Math.exp(drift + offsets[cell] + noise[cell] * random.nextGaussian());
    }

    private double pauseSeconds() {
        return pauseSeconds > 0 && random.nextInt(40) == 0 ? pauseSeconds : 0;
    }
}
