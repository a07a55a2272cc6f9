package rpcbench.runner.versus;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import rpcbench.agent.Agent;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.versus.AnswerDiff;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.Extras;
import rpcbench.model.LoadResult;
import rpcbench.model.plan.Plan;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.versus.AnswerComparison;
import rpcbench.runner.RunListener;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.trial.RivalPlace;
import rpcbench.runner.trial.Trial;

/** Asks both builds the same requests, and stores where their answers differ. The values go to the terminal alone. */
public final class AnswerCheck {
    /** The old build is asked before and after the new one, so that a value which changes with time shows as noise. */
    private static final List<Integer> ORDER = List.of(0, 1, 0, 1, 0);

    private static final int MOST_REQUESTS = 100;
    private static final int LONGEST_VALUE = 200;

    private final RunListener listener;
    private final List<String> ignored;
    private final UnaryOperator<AnswerDiff.Answer> asCompared;

    /** Kept over a fresh start, where it shows which values belong to one process. */
    private final List<AnswerDiff.Answer> old = new ArrayList<>();

    /**
     * Makes one for a whole run.
     *
     * @param ignored JSON pointers to the parts of an answer that may differ
     * @param asCompared gives an answer the form in which it is compared
     */
    public AnswerCheck(RunListener listener, List<String> ignored, UnaryOperator<AnswerDiff.Answer> asCompared) {
        this.listener = listener;
        this.ignored = ignored;
        this.asCompared = asCompared;
    }

    /** Compares two cells, of which the first is the old build. */
    public void compare(StepContext launch, int fork, List<Integer> cells) {
        Plan plan = launch.records().plan();
        Cluster cluster = launch.jvms().cluster();
        boolean canStartAgain = old.isEmpty() && Jvms.of(launch.records().run()).secondsToStart(cells) > 0;
        long first = cluster.load().nextNumber();
        List<AnswerDiff.Answer> next = new ArrayList<>();
        for (int pass = 0; pass < ORDER.size(); pass++) {
            boolean isNew = ORDER.get(pass) == 1;
            int cell = cells.get(ORDER.get(pass));
            Trial trial = new Trial(
                    Trial.oneCaller(plan.cells().get(cell).withoutStages()).with(Keys.ABORT_ON, Optional.empty()),
                    launch.jvms());
            RivalPlace place = new RivalPlace(pass, ORDER.size(), first);
            List<Agent.SampledReply> replies = trial.sampleReplies(MOST_REQUESTS, place, plan.seed());
            replies.stream()
                    .filter(reply -> reply.request() == null)
                    .forEach(reply -> cluster.load().add(reply.result()));
            replies.stream()
                    .filter(reply -> isNew || reply.result().ok() > 0)
                    .flatMap(reply -> answer(reply).stream())
                    .map(asCompared)
                    .forEach((isNew ? next : old)::add);
        }
        AnswerDiff diff = new AnswerDiff(old, next, ignored);
        List<AnswerComparison.Difference> differences =
                diff.found().stream().map(AnswerDiff.Found::difference).toList();
        boolean provisional = canStartAgain
                && !differences.isEmpty()
                && differences.stream().allMatch(each -> each.change() == AnswerComparison.Change.CHANGED);
        if (provisional) {
            listener.progress(
                    "Some values in the answers differ. A fresh start will show whether they only belong to one process.");
        } else {
            listener.progress("compared the answers to " + Units.plural(diff.compared(), "request"));
            diff.found()
                    .forEach(each -> listener.progress("  %s%n    old: %s%n    new: %s"
                            .formatted(
                                    shown(each.difference().describe()),
                                    shown(each.oldValue()),
                                    shown(each.newValue()))));
        }

        Extras extras = Extras.NONE.with(
                AnswerComparison.FIELD, new AnswerComparison(diff.compared(), differences, provisional));
        launch.saveNote(cells.get(1), fork, extras);
    }

    /** Empty if the service gave no answer of its own choice. */
    private static Optional<AnswerDiff.Answer> answer(Agent.SampledReply reply) {
        LoadResult.Detail detail = reply.result().detail();
        Optional<Integer> http = Stream.ofNullable(detail)
                .flatMap(known -> known.statuses().keySet().stream())
                .findFirst();
        boolean ok = reply.result().ok() > 0;
        return http.filter(status -> ok || !isPassingTrouble(status))
                .map(String::valueOf)
                .or(() -> Optional.of("ok").filter(status -> ok))
                .map(status -> new AnswerDiff.Answer(reply.method(), reply.request(), status, reply.body()));
    }

    /** An overloaded or flaky service gives these, and they are counted as failures, not compared as answers. */
    private static boolean isPassingTrouble(int status) {
        return status >= 500 || status == 408 || status == 429;
    }

    private static String shown(String value) {
        return StringUtils.abbreviate(Secrets.scrubLog(value).replaceAll("[\\p{Cntrl}\\s]+", " "), LONGEST_VALUE);
    }
}
