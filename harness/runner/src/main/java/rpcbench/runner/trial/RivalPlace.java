package rpcbench.runner.trial;

import rpcbench.model.RequestNumbers;

/**
 * One of several cells that are loaded at the same time.
 *
 * @param firstNumber the request number at which they all start
 */
public record RivalPlace(int rival, int rivals, long firstNumber) {
    RequestNumbers numbers(int share, int drivers) {
        return new RequestNumbers(firstNumber, share, drivers, rival, rivals);
    }

    int slot(int share, int drivers) {
        return rival * drivers + share;
    }
}
