package rpcbench.analysis;

import java.util.List;
import java.util.Map;
import rpcbench.core.settings.Settings;

/** A run as {@code compare} sees it. By default it compares the throughput and the latency of each cell. */
public interface ComparableRun {
    Analysis analysis();

    /** Only runs of one kind can be compared. */
    default String kind() {
        return "a run at a set load";
    }

    /** What the cell is matched by. */
    default Settings settingsOf(CellResult cell) {
        return cell.settings();
    }

    /** What else should be equal in both runs, by its name in words. */
    default Map<String, String> conditions() {
        return Map.of();
    }

    /** Whether failed requests are worse news than before. They are not in a run that overloads on purpose. */
    default boolean comparesFailures() {
        return true;
    }

    /** How one cell of this run changed in a later run of the same kind. */
    default List<MetricChange> changes(MetricChanges cell, ComparableRun next) {
        return cell.ofLoad();
    }
}
