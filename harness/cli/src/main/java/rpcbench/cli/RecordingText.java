package rpcbench.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import rpcbench.core.Units;
import rpcbench.load.record.CallStatistics;
import rpcbench.load.record.Recording;
import rpcbench.load.record.UniqueFields;
import rpcbench.runner.hosts.ShellQuoting;

/** What {@code record} prints at its end. It names methods and fields, and quotes no recorded value. */
final class RecordingText {
    private static final int MAX_LISTED_FIELDS = 10;

    private final Recording recording;
    private final CallStatistics statistics;
    private final Path file;

    RecordingText(Recording recording, Path file) {
        this.recording = recording;
        this.statistics = recording.statistics();
        this.file = file;
    }

    String summary(long undecodedBytes) {
        long calls = statistics.calls();
        if (calls == 0) {
            return "recorded no call\n" + leftOut(undecodedBytes);
        }
        StringBuilder text = new StringBuilder("recorded %s in %s".formatted(Units.plural(calls, "call"), file));
        statistics
                .length()
                .map(Units::seconds)
                .ifPresent(seconds -> text.append("; they came at %s/s over %s s"
                        .formatted(Units.figure((calls - 1) / seconds), Units.figure(seconds))));
        recording.limitReached().ifPresent(limit -> text.append("\nstopped at ").append(limit));
        List<CallStatistics.Method> methods = statistics.methods();
        String row = "%-"
                + Math.max(
                        "method".length(),
                        methods.stream()
                                .mapToInt(method -> method.name().length())
                                .max()
                                .orElse(0))
                + "s  %9s  %6s  %10s  %13s\n";
        text.append("\n\n").append(row.formatted("method", "calls", "share", "mean bytes", "largest bytes"));
        methods.forEach(method -> text.append(row.formatted(
                method.name(),
                Units.count(method.calls()),
                String.format(Locale.ROOT, "%.1f%%", 100.0 * method.calls() / calls),
                Units.count(method.bytes() / method.calls()),
                Units.count(method.largestBytes()))));
        String leftOut = leftOut(undecodedBytes);
        return text.append(leftOut.isEmpty() ? "" : "\n" + leftOut).toString();
    }

    String leftOut(long undecodedBytes) {
        StringBuilder text = new StringBuilder();
        recording
                .leftOut()
                .forEach(each -> text.append("%9s  %s%s\n"
                        .formatted(
                                Units.count(each.count()),
                                each.reason(),
                                each.first().isEmpty() ? "" : " (the first is " + each.first() + ")")));
        if (undecodedBytes > 0) {
            text.append("%9s  bytes that could not be decoded, and were passed on unchanged\n"
                    .formatted(Units.count(undecodedBytes)));
        }
        return text.isEmpty() ? "" : "left out:\n" + text;
    }

    /** @param guessed whether the URL only stands for the user's test instance */
    String replay(String url, boolean guessed, List<String> flags) {
        List<String> words = new ArrayList<>(List.of("load", url, "--calls", file.toString()));
        words.addAll(flags);
        StringBuilder text = new StringBuilder(uniqueFields(words));
        Map<String, String> credentials = recording.credentials();
        credentials.forEach(
                (variable, environment) -> words.addAll(List.of("--var", variable + "=env:" + environment)));
        if (!credentials.isEmpty()) {
            text.append("\nCredentials were not recorded. Export a test user's, each as a whole value: %s\n"
                    .formatted(String.join(", ", credentials.values())));
        }
        return text.append(
                        "\nReplay the calls%s. Writes are sent too, unless --only picks other methods:\n  ./rpcbench %s\n"
                                .formatted(
                                        guessed ? ", with the URL of your test instance" : "",
                                        ShellQuoting.join(words)))
                .toString();
    }

    /** Says which fields look unique, and adds the flags that give each request id a new value. */
    private String uniqueFields(List<String> words) {
        StringBuilder text = new StringBuilder();
        Set<String> replaced = new HashSet<>();
        List<UniqueFields.Field> fields = statistics.uniqueFields().stream()
                .sorted(Comparator.comparing(field -> !field.isRequestId()))
                .toList();
        for (UniqueFields.Field field : fields) {
            if (field.isRequestId() && replaced.add(field.place())) {
                String name = replaced.size() == 1 ? "id" : "id" + replaced.size();
                words.addAll(List.of("--var", name + "=" + field.variable()));
                words.addAll(
                        switch (field.key()) {
                            case HEADERS -> List.of("-H", field.place() + ": {{" + name + "}}");
                            case ATTACHMENTS -> List.of("--attachment", field.place() + "={{" + name + "}}");
                            default -> List.of("--replace", field.place() + "={{" + name + "}}");
                        });
            }
        }
        fields.stream()
                .limit(MAX_LISTED_FIELDS)
                .forEach(field -> text.append("  %s of %s: %s\n"
                        .formatted(
                                field.place(),
                                field.method(),
                                field.isRequestId()
                                        ? "a request id, so the command below replaces it"
                                        : "if the service refuses a repeated value, add a --replace for it")));
        return text.isEmpty() ? "" : "\nThese fields look unique:\n" + text;
    }
}
