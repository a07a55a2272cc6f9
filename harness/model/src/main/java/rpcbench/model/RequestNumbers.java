package rpcbench.model;

/**
 * The numbers that one driver may give its requests. A request's number chooses its method and its data, and no two
 * requests of a run have the same one. Drivers that run together start at the same number and take blocks in rotation.
 *
 * @param first the lowest number that the run has not used
 * @param driver which of those drivers this is, from 0
 * @param drivers how many run together
 */
public record RequestNumbers(long first, int driver, int drivers) {
    /** The number of this driver's request with that index, when the drivers take blocks of this size. */
    public long at(long index, int blockSize) {
        return first + (index / blockSize * drivers + driver) * blockSize + index % blockSize;
    }
}
