package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.load.protocol.ReplyCheck;
import rpcbench.load.protocol.RequestOrigins;
import rpcbench.load.protocol.Requests;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.load.variables.Escape;
import rpcbench.load.variables.Template;
import rpcbench.load.variables.Variables;
import rpcbench.model.calls.CallLine;
import rpcbench.model.calls.CallNames;
import rpcbench.model.calls.Replay;
import rpcbench.model.service.Placeholders;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/**
 * The requests of a calls file. As a list it holds one example of each kind of call, which is all that the reply needs: calls are
 * of one kind if they differ only in what they send. Request number n sends line n, and after the last line the first comes again.
 */
final class RecordedRequests extends AbstractList<RequestSpec> {
    /** A template takes some kilobytes, so those of further lines are made again for each request. */
    private static final int MAX_KEPT_TEMPLATES = 50_000;

    private static final Set<TargetKey> SENT =
            EnumSet.of(TargetKey.PATH, TargetKey.DATA, TargetKey.DATA_BASE64, TargetKey.HEADERS, TargetKey.ATTACHMENTS);

    private final Replay replay;
    private final Target target;
    private final Variables variables;
    private final List<Kind> kinds;
    private final int[] kindOfLine;
    private final List<RequestSpec> examples;

    /** @param method its index among the names that are reported */
    private record Kind(int method, int firstLine, ReplyCheck check) {}

    private RecordedRequests(
            Replay replay, Target target, Variables variables, List<String> names, @Nullable Consumer<String> printer) {
        this.replay = replay;
        this.target = target;
        this.variables = variables;
        Map<List<Object>, Kind> found = new HashMap<>();
        Kind[] ofLine = new Kind[replay.size()];
        for (int line = 0; line < ofLine.length; line++) {
            int first = line;
            int method = names.contains(replay.name(line)) ? names.indexOf(replay.name(line)) : names.size() - 1;
            ofLine[line] = found.computeIfAbsent(
                    List.of(method, kindKey(replay.recorded(line))),
                    unseen -> new Kind(method, first, check(first, printer)));
        }
        kinds = found.values().stream()
                .sorted(Comparator.comparingInt(Kind::method).thenComparingInt(Kind::firstLine))
                .toList();
        IdentityHashMap<Kind, Integer> indexes = new IdentityHashMap<>();
        kinds.forEach(kind -> indexes.put(kind, indexes.size()));
        kindOfLine = Arrays.stream(ofLine).mapToInt(indexes::get).toArray();
        examples = kinds.stream().map(kind -> example(kind.firstLine())).toList();
    }

    static RequestMix mix(Replay replay, Target target, Variables variables, @Nullable Consumer<String> printer) {
        for (String name : replay.variables()) {
            if (Template.of("{{" + name + "}}", variables, Escape.NONE).isFixed()) {
                throw new BadInputException(
                        "{{%1$s}} in replace is no variable; declare it, as with --var %1$s=uuid".formatted(name));
            }
        }
        Map<String, Long> counts = IntStream.range(0, replay.size())
                .mapToObj(replay::name)
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        List<String> names = new ArrayList<>(CallNames.listed(counts));
        if (names.size() < counts.size()) {
            names.add(CallNames.OTHER);
        }
        RecordedRequests requests = new RecordedRequests(replay, target, variables, names, printer);
        List<WeightedRotation.Method> methods = IntStream.range(0, names.size())
                .mapToObj(index -> requests.method(index, names.get(index)))
                .toList();
        return RequestMix.withRows(target, requests, WeightedRotation.inOrder(methods, requests.kindOfLine), variables);
    }

    @Override
    public RequestSpec get(int kind) {
        return examples.get(kind);
    }

    @Override
    public int size() {
        return examples.size();
    }

    /**
     * Tries every line, and so refuses one that does not fit before any load.
     *
     * @param keep whether to keep what the encoder gives for the lines that never vary
     */
    <T> Requests<T> encode(Function<RequestSpec, Requests.Entry<T>> encoder, boolean keep) {
        BitSet varying = new BitSet();
        Map<Integer, LongFunction<T>> templates = new ConcurrentHashMap<>();
        Requests.Lines<T> lines = new Requests.Lines<>(kindOfLine.length, line -> !varying.get(line), number -> {
            int line = (int) (number % kindOfLine.length);
            LongFunction<T> template = templates.get(line);
            return template != null
                    ? template.apply(number)
                    : encoder.apply(example(line)).toSend(number);
        });
        AtomicReferenceArray<T> kept = new AtomicReferenceArray<>(keep ? kindOfLine.length : 0);
        IntStream.range(0, kindOfLine.length)
                .parallel()
                .mapToObj(line -> {
                    try {
                        Requests.Entry<T> entry = encoder.apply(example(line));
                        if (entry.byNumber() != null) {
                            synchronized (varying) {
                                varying.set(line);
                            }
                            if (templates.size() < MAX_KEPT_TEMPLATES) {
                                templates.put(line, entry.byNumber());
                            }
                        } else if (keep) {
                            kept.set(line, entry.sample());
                        }
                        return Optional.<BadInputException>empty();
                    } catch (BadInputException e) {
                        return Optional.of(
                                String.valueOf(e.getMessage()).contains(replay.place(line))
                                        ? e
                                        : e.at(replay.place(line) + ": "));
                    }
                })
                .flatMap(Optional::stream)
                .findFirst()
                .ifPresent(first -> {
                    throw first;
                });
        return new Requests<>(examples.stream().map(encoder).toList(), keep ? lines.withKept(kept) : lines);
    }

    /** Names a failed request's line, and keeps its values out of what the server says of it. */
    RequestOrigins origins(RequestOrigins ofVariables) {
        return new RequestOrigins() {
            @Override
            public String hideValues(String message, long number) {
                return RecordedValues.hide(
                        replay.recorded((int) (number % kindOfLine.length)), ofVariables.hideValues(message, number));
            }

            @Override
            public String describe(int request, long number) {
                String line = Integer.toString(replay.lineNumber((int) (number % kindOfLine.length)));
                return ofVariables.describe(request, number).replaceFirst(":\\d+(?=;|$)", ":" + line);
            }
        };
    }

    private WeightedRotation.Method method(int index, String name) {
        List<RequestSpec> own = IntStream.range(0, kinds.size())
                .filter(kind -> kinds.get(kind).method() == index)
                .mapToObj(examples::get)
                .toList();
        return new WeightedRotation.Method(name, 1, own.size(), own.stream().allMatch(RequestSpec::isAlwaysNew));
    }

    /** With no types, the number of a call's arguments chooses among overloads, and so among types of reply. */
    private static List<Object> kindKey(Target recorded) {
        List<Object> key = new ArrayList<>(recorded.options().entrySet().stream()
                .filter(option -> !SENT.contains(option.getKey()))
                .toList());
        String data = recorded.find(TargetKey.DATA).orElse("");
        if (!recorded.has(TargetKey.TYPES) && !recorded.has(TargetKey.PATH) && data.startsWith("[")) {
            key.add(CallLine.arrayLength(data));
        }
        return key;
    }

    private ReplyCheck check(int line, @Nullable Consumer<String> printer) {
        try {
            return ReplyChecks.of(replay.call(target, line), variables, printer);
        } catch (BadInputException e) {
            throw e.at(replay.place(line) + ": ");
        }
    }

    /** The line's request, with the first values of its variables. */
    private RequestSpec example(int line) {
        Target call = replay.call(target, line);
        ByteBuffer data = call.find(TargetKey.DATA)
                .map(text -> ByteBuffer.wrap(text.getBytes(UTF_8)))
                .or(() -> call.find(TargetKey.DATA_BASE64).map(RequestMix::base64))
                .orElse(null);
        RequestSpec written = new RequestSpec(
                call.with(TargetKey.DATA, List.of()),
                replay.place(line),
                data,
                kinds.get(kindOfLine[line]).check());
        boolean hasPlaceholder = false;
        for (TargetKey key : SENT) {
            for (String text : call.all(key)) {
                hasPlaceholder |= text.contains("{{");
                requireCredentials(text, line);
            }
        }
        return hasPlaceholder && !variables.isEmpty()
                ? RequestEncoding.sample(new RequestTemplate(written, variables))
                : written;
    }

    private void requireCredentials(String text, int line) {
        if (text.contains("{{" + Replay.CREDENTIAL_PREFIX)) {
            Placeholders.PATTERN
                    .matcher(text)
                    .results()
                    .filter(found -> found.group(1).startsWith(Replay.CREDENTIAL_PREFIX)
                            && Template.of(found.group(), variables, Escape.NONE)
                                    .isFixed())
                    .findFirst()
                    .ifPresent(found -> {
                        throw new BadInputException(
                                "%s: %s stands for a credential that was not recorded; give one with --var %s=env:%s"
                                        .formatted(
                                                replay.place(line),
                                                found.group(),
                                                found.group(1),
                                                Replay.environmentName(found.group(1))));
                    });
        }
    }
}
