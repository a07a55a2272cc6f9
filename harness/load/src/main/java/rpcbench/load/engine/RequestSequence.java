package rpcbench.load.engine;

import rpcbench.load.protocol.WeightedRotation;

/** One event loop's share of the requests: every n-th number. Not thread-safe. */
final class RequestSequence {
    private final WeightedRotation rotation;
    private final int workers;
    private long number;

    RequestSequence(WeightedRotation rotation, int worker, int workers) {
        this.rotation = rotation;
        this.workers = workers;
        number = worker;
    }

    int methodCount() {
        return rotation.names().size();
    }

    void assignNext(Call call) {
        call.request = rotation.request(number);
        call.method = skip();
    }

    /** Passes over a request, and returns its method. */
    int skip() {
        int method = rotation.method(number);
        number += workers;
        return method;
    }
}
