package rpcbench.report;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.ComparableRun;

/** What one goal makes of a run's records: its analysis, its report and its verdict. */
public interface GoalReport {
    Analysis analysis();

    /** How the cells were measured, in a few words, such as "a capacity search". */
    String method();

    /** The trials and their order, in words. */
    default String trials() {
        return new Conditions(analysis()).plannedTrials();
    }

    /** The parts of the report, in the order that it shows them. */
    List<StudyReport> studies();

    /** Why to take care with the figures, if there is a reason. */
    default Optional<String> warning() {
        return new Answer(analysis()).warning();
    }

    /** The goal's own checks. */
    Gate gate();

    /** Whether resuming the run would have nothing to measure. */
    default boolean isComplete() {
        return analysis().isComplete();
    }

    /** What the exit code, {@code --junit} and {@code --markdown} say. */
    default Gate verdict() {
        return gate().failingUnless(isComplete(), "the run finished", "The run did not finish.")
                .failingUnless(analysis().anyRequestSucceeded(), "a request succeeded", "No request succeeded.");
    }

    /** What the terminal shows. */
    default String terminal() {
        return Reports.terminal(this);
    }

    /** A last line for standard error, where standard output is for other text. */
    default Optional<String> remark() {
        return Optional.empty();
    }

    /** What {@code --json} writes. */
    default String json() {
        return Reports.summaryJson(this);
    }

    /** The fields that the goal adds to {@code summary.json}. */
    default Map<String, Object> fields() {
        return Map.of();
    }

    /** The fields that the goal adds to one cell of {@code summary.json}. */
    default Map<String, Object> fieldsOf(CellResult cell) {
        return Map.of();
    }

    default ComparableRun comparable() {
        return analysis();
    }
}
