package rpcbench.load.engine;

import rpcbench.load.protocol.WeightedRotation;

/** One event loop's share of the turns: every n-th. Not thread-safe. */
final class RequestSequence {
    private final WeightedRotation deck;
    private final int lanes;
    private long turn;

    RequestSequence(WeightedRotation deck, int lane, int lanes) {
        this.deck = deck;
        this.lanes = lanes;
        turn = lane;
    }

    int methodCount() {
        return deck.names().size();
    }

    void deal(Call call) {
        call.request = deck.request(turn);
        call.method = skip();
    }

    /** Passes over a turn, and returns its method. */
    int skip() {
        int method = deck.method(turn);
        turn += lanes;
        return method;
    }
}
