package rpcbench.runner;

import java.time.Duration;
import java.util.List;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.Plan;
import rpcbench.runner.schedule.Schedule;

/** What one goal does with one plan. */
public interface GoalRunner {
    /** The listener is for steps that show their load as it runs. */
    Schedule schedule(RunListener listener);

    /** A guess at the time of all its steps, without starting and warming. */
    Duration measuring();

    /** What it will do and how long that will take, as a clause that follows the number of cells. */
    String outline();

    /** What one cell will get, such as "8 x 1s"; empty if that is not known beforehand. */
    default String trialsOf(Settings cell) {
        return "";
    }

    /** The questions that it will answer, each with its cells. */
    default List<String> questions() {
        return List.of();
    }

    /** The plan with a change, given as {@code KEY=VALUE}, that makes a resumed run measure more. */
    default Plan extended(String change) {
        throw new BadInputException("this run sets its own steps; --resume takes no --set for it");
    }

    /** Whether the generator runs in this process, which starts sooner than an agent, but can start no other process. */
    default boolean runsInThisProcess() {
        return false;
    }
}
