package rpcbench.runner.measure;

import java.util.List;
import java.util.Map;
import rpcbench.agent.Agent;
import rpcbench.load.Driver;
import rpcbench.model.Extras;
import rpcbench.model.plan.Plan;
import rpcbench.runner.RunListener;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialOutcome;

/** Sends one request, and shows its reply. */
record OneRequest(RunListener listener) implements Step {
    @Override
    public List<Integer> cells() {
        return List.of(0);
    }

    @Override
    public void run(StepContext launch) {
        Plan plan = launch.records().plan();
        long startMillis = launch.jvms().cluster().clock().epochMillis();
        Agent.Answers answers = new Trial(Trial.oneCaller(plan.cells().get(0)), launch.jvms()).answers(1, plan.seed());
        answers.replies().forEach(listener::reply);
        TrialOutcome outcome = new TrialOutcome(
                startMillis,
                List.of(new Driver.Output(answers.result(), List.of(), Map.of())),
                List.of(),
                List.of(),
                Map.of());
        launch.records().save(outcome.record(0, 1, 1, launch.number(), Extras.NONE), List.of());
    }
}
