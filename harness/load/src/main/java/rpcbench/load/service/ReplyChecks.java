package rpcbench.load.service;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.load.protocol.Expectation;
import rpcbench.load.protocol.ReplyCheck;
import rpcbench.load.variables.Variables;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.core.JsonPointer;

/** Reads the options that say which replies are good, and how they are counted. */
final class ReplyChecks {
    private ReplyChecks() {}

    static ReplyCheck of(Target method, Variables variables, @Nullable Consumer<String> printer) {
        return new ReplyCheck(
                statuses(method),
                expected(method).stream()
                        .map(each -> each.filledFrom(variables))
                        .toList(),
                goodExceptions(method),
                method.find(TargetKey.COUNT_BY)
                        .map(String::strip)
                        .map(ReplyChecks::pointer)
                        .orElse(null),
                method.has(TargetKey.EXPECT) || method.has(TargetKey.JAR)
                        ? null
                        : new ReplyCheck.OutcomeCheck(
                                method.find(TargetKey.OUTCOME).orElse(null)),
                printer);
    }

    /** Exceptions are reported without their package or included file, so that part of a name is dropped. */
    private static Set<String> goodExceptions(Target method) {
        if (method.has(TargetKey.EXPECT_EXCEPTION) && method.scheme().isHttp() && !method.isThriftOverHttp()) {
            throw new BadInputException("a plain HTTP reply has no exception; use expect-status");
        }
        return method.listed(TargetKey.EXPECT_EXCEPTION).stream()
                .map(name -> name.replaceFirst(".*[.$]", ""))
                .collect(Collectors.toSet());
    }

    private static JsonPointer pointer(String typed) {
        if (!typed.matches("(?s)(/.*)?")) {
            throw new BadInputException("count-by " + Words.quote(typed) + " is not a JSON pointer such as /code");
        }
        return JsonPointer.compile(typed);
    }

    private static IntPredicate statuses(Target method) {
        BitSet accepted = new BitSet();
        for (String typed : method.listed(TargetKey.EXPECT_STATUS)) {
            if (!typed.matches("(?i)[2-5](\\d\\d|xx)")) {
                throw new BadInputException(
                        "expect-status " + Words.quote(typed) + " is not a status such as 404, or a class such as 3xx");
            }
            accepted.set(
                    Integer.parseInt(typed.replaceAll("\\D", "0")), Integer.parseInt(typed.replaceAll("\\D", "9")) + 1);
        }
        return accepted.isEmpty() ? ReplyCheck.NONE.statuses() : accepted::get;
    }

    private static List<Expectation> expected(Target method) {
        List<Expectation> expected =
                method.all(TargetKey.EXPECT).stream().map(Expectation::parse).toList();
        Set<JsonPointer> named = new HashSet<>();
        for (Expectation each : expected) {
            if (!each.negated() && !each.contains() && !named.add(each.pointer())) {
                throw new BadInputException(
                        "expect names " + Words.quote(each.pointer().toString())
                                + " twice; to allow several values, write /pointer in a,b");
            }
        }
        return expected;
    }
}
