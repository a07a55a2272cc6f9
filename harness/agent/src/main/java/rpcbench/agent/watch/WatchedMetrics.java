package rpcbench.agent.watch;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import rpcbench.core.FailureKind;
import rpcbench.model.service.Credentials;

/** A service's metrics endpoint. A failure to read it becomes a note. */
final class WatchedMetrics {
    private static final Duration LIMIT = Duration.ofSeconds(4);

    /** A longer page costs the service and the generator enough to show in the figures. */
    private static final int LARGE_PAGE = 512 << 10;

    private final MetricsEndpoint endpoint;
    private final Consumer<String> notes;
    private final boolean large;

    WatchedMetrics(String url, Consumer<String> notes) {
        endpoint = new MetricsEndpoint(url, LIMIT);
        this.notes = notes;
        Optional<MetricsPage> first = scrape();
        large = first.filter(page -> page.length() > LARGE_PAGE).isPresent();
        first.filter(page -> page.figures().isEmpty() && page.pools(0).isEmpty())
                .ifPresent(page -> notes.accept(shownUrl() + " has none of the metrics that rpcbench knows."));
    }

    /** Such a page is read only during an inspection. */
    boolean isLarge() {
        return large;
    }

    /** Empty if it fails. */
    Optional<MetricsPage> scrape() {
        try {
            return Optional.of(endpoint.fetch());
        } catch (IOException e) {
            notes.accept("Reading " + shownUrl() + " failed: " + FailureKind.describe(e) + ".");
            return Optional.empty();
        }
    }

    void noteSeveralInstances() {
        notes.accept(
                shownUrl() + " is answered by more than one instance, so CPU time, GC and allocation are not known."
                        + " Give the address of one instance.");
    }

    private String shownUrl() {
        return Credentials.maskUrl(endpoint.url());
    }
}
