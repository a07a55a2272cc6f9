package rpcbench.model.calls;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** The calls that a target sends from its calls file, in order: those that {@code only} picks, as {@code replace} changes them. */
public final class Replay {
    /** Starts the name of each variable that stands for a recorded credential. */
    public static final String CREDENTIAL_PREFIX = "secret_";

    private final CallsFile file;
    private final List<Replacement> replacements;

    /** For each line of the file. */
    private final String[] names;

    /** For each call that is sent, its line. */
    private final int[] lines;

    public Replay(Target target, TargetFiles sources) {
        replacements =
                target.all(TargetKey.REPLACE).stream().map(Replacement::new).toList();
        file = new CallsFile(target.all(TargetKey.CALLS).get(0), sources);
        names = new String[file.size()];
        Predicate<String> picked = picked(target.listed(TargetKey.ONLY), nameLines(target.scheme()))::contains;
        lines = IntStream.range(0, names.length)
                .filter(line -> picked.test(names[line]))
                .toArray();
        replacements.forEach(this::requireField);
    }

    /** Refuses the options that need a calls file if there is none, and those that cannot go with one if there is. */
    public static void checkOptions(Target target) {
        boolean replays = target.has(TargetKey.CALLS);
        if (replays && !target.mix().isEmpty()) {
            throw new BadInputException("give calls or a mix, not both");
        }
        BadInputException.throwIfAny((replays
                        ? Stream.of(TargetKey.METHOD, TargetKey.DATA, TargetKey.TYPES)
                        : Stream.of(TargetKey.ONLY, TargetKey.REPLACE))
                .filter(target::has)
                .map(key -> key
                        + (replays
                                ? " does not go with calls, since each line has its own; pick methods with only"
                                : " needs calls"))
                .toList());
    }

    /** The environment variable that is to give the value of a credential's variable. */
    public static String environmentName(String credential) {
        return "RPCBENCH_" + credential.substring(CREDENTIAL_PREFIX.length()).toUpperCase(Locale.ROOT);
    }

    public int size() {
        return lines.length;
    }

    public String name(int call) {
        return names[lines[call]];
    }

    /** Its file and line, for messages. */
    public String place(int call) {
        return file.place(lines[call]);
    }

    public int lineNumber(int call) {
        return file.lineNumber(lines[call]);
    }

    /** Only what its line says. */
    public Target recorded(int call) {
        return file.call(lines[call]);
    }

    /** The names of the variables that {@code replace} puts in. */
    public List<String> variables() {
        return replacements.stream().flatMap(each -> each.variables().stream()).toList();
    }

    /** With the target's options. A header or an attachment of the target takes the place of a recorded one of that name. */
    public Target call(Target shared, int call) {
        Target own = recorded(call);
        for (Replacement replacement : replacements) {
            own = replacement.applyTo(own, name(call));
        }
        Map<TargetKey, List<String>> options = new EnumMap<>(TargetKey.class);
        options.putAll(shared.options());
        options.remove(TargetKey.NAME);
        own.options()
                .forEach((key, values) -> options.merge(key, values, (given, recorded) -> switch (key) {
                    case HEADERS, ATTACHMENTS -> withoutReplaced(recorded, given);
                    case GROUP, VERSION -> given;
                    default -> recorded;
                }));
        return new Target(options, List.of());
    }

    private static List<String> withoutReplaced(List<String> recorded, List<String> given) {
        List<String> all = new ArrayList<>(recorded);
        all.removeIf(pair -> given.stream().anyMatch(other -> nameOf(other).equalsIgnoreCase(nameOf(pair))));
        all.addAll(given);
        return all;
    }

    private static String nameOf(String pair) {
        int end = 0;
        while (end < pair.length() && ":=;".indexOf(pair.charAt(end)) < 0) {
            end++;
        }
        return pair.substring(0, end).strip();
    }

    /** Reads every line, and returns how many calls have each name. */
    private Map<String, Long> nameLines(Endpoint.Scheme scheme) {
        Map<String, Long> outlines = new HashMap<>();
        Map<String, String> oneCopy = new HashMap<>();
        for (int line = 0; line < names.length; line++) {
            Target call = file.call(line);
            for (TargetKey key : call.options().keySet()) {
                if (!key.suits(scheme)) {
                    throw new BadInputException("%s: a call with %s cannot go to a %s:// URL"
                            .formatted(file.place(line), key, Words.of(scheme)));
                }
            }
            names[line] = oneCopy.computeIfAbsent(CallNames.outline(call), first -> first);
            outlines.merge(names[line], 1L, Long::sum);
        }
        Map<String, String> named = CallNames.of(outlines);
        Map<String, Long> counts = new HashMap<>();
        for (int line = 0; line < names.length; line++) {
            names[line] = requireNonNull(named.get(names[line]));
            counts.merge(names[line], 1L, Long::sum);
        }
        return counts;
    }

    private Set<String> picked(List<String> only, Map<String, Long> counts) {
        for (String typed : only) {
            if (counts.keySet().stream().noneMatch(name -> CallNames.matches(typed, name))) {
                throw new BadInputException("only: %s has no call named %s; it has: %s"
                        .formatted(file.name(), Words.quote(typed), String.join(", ", CallNames.listed(counts))));
            }
        }
        counts.keySet()
                .removeIf(name -> !only.isEmpty() && only.stream().noneMatch(typed -> CallNames.matches(typed, name)));
        return counts.keySet();
    }

    /** It looks at the whole file, so that adding {@code only} to a command that works keeps it working. */
    private void requireField(Replacement replacement) {
        Replacement probe = replacement.withUnknownValue();
        boolean found = IntStream.range(0, names.length).anyMatch(line -> {
            Target call = file.call(line);
            return !probe.applyTo(call, names[line]).equals(call);
        });
        if (!found) {
            throw new BadInputException("replace %s: no call in %s has that field; a pointer starts at a line's data"
                    .formatted(Words.quote(replacement.toString()), file.name()));
        }
    }
}
