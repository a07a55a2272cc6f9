package rpcbench.model;

import java.util.SplittableRandom;

/**
 * The numbers that one driver may give its requests. A request's number chooses its method and its data, and no two
 * requests of a run have the same one. Drivers that run together start at the same number and take blocks in rotation.
 *
 * @param first the lowest number that the run has not used
 * @param driver which of a cell's drivers this is, from 0
 * @param rival which of the cells that run together this is, from 0
 */
public record RequestNumbers(long first, int driver, int drivers, int rival, int rivals) {
    /** Each load skips up to one period of numbers for each rival, and a sequence must not run out. */
    private static final long LONGEST_SHARED_PERIOD = 4096;

    /** For a cell that runs alone. */
    public RequestNumbers(long first, int driver, int drivers) {
        this(first, driver, drivers, 0, 1);
    }

    /**
     * The number of this driver's request with that index. Rivals must get the same work. So their numbers lie whole periods
     * apart, which gives each the same lines in the same order. Longer data is dealt out at random, a cycle at a time, so that
     * no pattern in a file falls to one rival.
     *
     * @param cycle how many numbers hold each method as often as its weight
     * @param period after how many numbers the methods and their data repeat
     */
    public long at(long index, int cycle, long period) {
        long inCell = (index / cycle * drivers + driver) * cycle + index % cycle;
        if (rivals == 1) {
            return first + inCell;
        }
        boolean shared = period <= LONGEST_SHARED_PERIOD;
        long size = shared ? period : cycle;
        long block = inCell / size;
        int place = shared ? rival : (rival + new SplittableRandom(first + block).nextInt(rivals)) % rivals;
        return first + (block * rivals + place) * size + inCell % size;
    }
}
