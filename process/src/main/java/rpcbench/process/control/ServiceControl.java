package rpcbench.process.control;

import java.time.Duration;
import java.util.Map;

/** What an agent can ask of a provider or a consumer. */
public interface ServiceControl {
    /** Answers once the process is ready for load. */
    ServiceFacts describe();

    Sample sample();

    /** Gets ready for a trial. */
    void prepare(Preparation preparation);

    /** Gets ready for short turns, with a client for each rival by its number. Only a consumer can. */
    default void prepareRivals(Map<Integer, Preparation> byRival) {
        throw new PeerException("only a consumer can serve several rivals at once");
    }

    /** Finishes what the last trial left queued, without sleeping, closes its connections, and returns the final counts. */
    Sample settle(Duration limit);

    /** Pauses the process for a full collection, so it is never asked for in a window. */
    default Census census() {
        return Census.take(this::sample);
    }

    default void startProfile() {
        Profiler.start();
    }

    /** The flame graph since the start, as a page of its own. */
    default String stopProfile(String title) {
        return Profiler.stop(title);
    }
}
