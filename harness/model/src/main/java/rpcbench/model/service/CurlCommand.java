package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Words;

/** A command saved with a browser's or Postman's "copy as cURL". */
final class CurlCommand {
    private static final Map<String, String> LONG = Map.ofEntries(
            Map.entry("-X", "--request"),
            Map.entry("-H", "--header"),
            Map.entry("-d", "--data"),
            Map.entry("-b", "--cookie"),
            Map.entry("-u", "--user"),
            Map.entry("-A", "--user-agent"),
            Map.entry("-e", "--referer"),
            Map.entry("-G", "--get"),
            Map.entry("-I", "--head"),
            Map.entry("-k", "--insecure"),
            Map.entry("-o", "--output"),
            Map.entry("-w", "--write-out"),
            Map.entry("-m", "--max-time"));

    /** Options that leave the first request as it is. No redirect is followed: one counts as its status. */
    private static final Set<String> IDLE = Set.of(
            "-s",
            "-S",
            "-v",
            "-i",
            "-g",
            "-L",
            "-f",
            "--silent",
            "--show-error",
            "--verbose",
            "--include",
            "--globoff",
            "--location",
            "--fail",
            "--http1.1",
            "--path-as-is",
            "--no-progress-meter");

    private final Deque<String> words;
    private final List<String> headers = new ArrayList<>();
    private final Map<String, String> defaultHeaders = new LinkedHashMap<>();
    private final List<String> data = new ArrayList<>();
    private final Map<TargetKey, List<String>> options = new HashMap<>();
    private boolean dataInQuery;

    private CurlCommand(List<String> words) {
        this.words = new ArrayDeque<>(words);
    }

    /** The request in the file, with whatever else was given beside it. */
    static Target read(String file, String text, Target beside) {
        try {
            if (beside.has(TargetKey.URL)) {
                throw new BadInputException("it names its own URL; give no other");
            }
            Target saved = new CurlCommand(ShellWords.split(text)).parse();
            Map<TargetKey, List<String>> merged = new HashMap<>(saved.options());
            merged.putAll(beside.options());
            return new Target(merged, beside.mix())
                    .with(
                            TargetKey.HEADERS,
                            Stream.concat(
                                            saved.all(TargetKey.HEADERS).stream()
                                                    .filter(header -> !sets(
                                                            beside.all(TargetKey.HEADERS), header.split(":", 2)[0])),
                                            beside.all(TargetKey.HEADERS).stream())
                                    .toList());
        } catch (BadInputException e) {
            throw e.at(file + ": ");
        }
    }

    private Target parse() {
        if (words.isEmpty() || !words.remove().matches("(?i)curl(\\.exe)?")) {
            throw new BadInputException("this is not a curl command");
        }
        while (!words.isEmpty()) {
            String word = words.remove();
            if (word.matches("(?s)-[^-].+")) {
                boolean takesValue = "XHdbuAeowm".indexOf(word.charAt(1)) >= 0;
                words.addFirst((takesValue ? "" : "-") + word.substring(2));
                word = word.substring(0, 2);
            }
            if (!word.startsWith("-")) {
                url(word);
            } else if (!IDLE.contains(word)) {
                option(LONG.getOrDefault(word, word));
            }
        }
        String url = new Target(options, List.of()).get(TargetKey.URL);
        String body = String.join("&", data);
        if (dataInQuery && !data.isEmpty()) {
            options.put(TargetKey.URL, List.of(url + (url.contains("?") ? "&" : "?") + body));
        } else if (!data.isEmpty()) {
            options.put(TargetKey.DATA, List.of(body));
            defaultHeaders.putIfAbsent("Content-Type", "application/x-www-form-urlencoded");
        }
        defaultHeaders.forEach(
                (name, value) -> headers.addAll(sets(headers, name) ? List.of() : List.of(name + ": " + value)));
        // "Name:" tells curl to leave a header out, and "Name;" to send it empty.
        return new Target(options, List.of())
                .with(
                        TargetKey.HEADERS,
                        headers.stream()
                                .filter(header -> !header.matches("[^:]*:\\s*"))
                                .map(header -> header.replaceFirst("^([^:]*);$", "$1:"))
                                .toList());
    }

    private void option(String name) {
        switch (name) {
            case "--url" -> url(value(name));
            case "--request" -> options.put(TargetKey.METHOD, List.of(value(name)));
            case "--head" -> options.put(TargetKey.METHOD, List.of("HEAD"));
            case "--get" -> dataInQuery = true;
            case "--header" -> headers.add(value(name));
            case "--user-agent" -> headers.add("User-Agent: " + value(name));
            case "--referer" -> headers.add("Referer: " + value(name));
            case "--user" -> headers.add(Credentials.basic(value(name)));
            case "--cookie" -> cookie(value(name));
            case "--data", "--data-raw", "--data-binary", "--data-ascii" -> data.add(value(name));
            case "--data-urlencode" -> urlEncoded(value(name));
            case "--json" -> {
                data.add(value(name));
                Stream.of("Content-Type", "Accept").forEach(header -> defaultHeaders.put(header, "application/json"));
            }
            case "--compressed" -> defaultHeaders.put("Accept-Encoding", "gzip");
            case "--insecure" -> options.put(TargetKey.INSECURE, List.of("true"));
            case "--http2", "--http2-prior-knowledge" -> options.put(TargetKey.HTTP2, List.of("true"));
            case "--output", "--write-out", "--max-time", "--connect-timeout" -> value(name);
            default ->
                throw new BadInputException(
                        "curl's option " + Words.quote(name.replaceFirst("(?s)=.*", "")) + " is not supported");
        }
    }

    private void url(String url) {
        // Browsers escape these for curl's own globbing.
        String plain = url.replaceAll("\\\\([\\[\\]{}])", "$1")
                .replace("{", "%7B")
                .replace("}", "%7D")
                .replace("|", "%7C");
        if (options.put(TargetKey.URL, List.of(plain.contains("://") ? plain : "http://" + plain)) != null) {
            throw new BadInputException("it holds more than one URL or command");
        }
    }

    private void cookie(String value) {
        if (!value.contains("=")) {
            throw new BadInputException("curl's option --cookie with a file is not supported");
        }
        defaultHeaders.merge("Cookie", value, (earlier, later) -> earlier + "; " + later);
    }

    private void urlEncoded(String value) {
        int equals = value.indexOf('=');
        if (equals < 0 && value.contains("@")) {
            throw new BadInputException("curl's option --data-urlencode with a file is not supported");
        }
        StringBuilder encoded = new StringBuilder(equals > 0 ? value.substring(0, equals + 1) : "");
        for (byte each : value.substring(equals + 1).getBytes(UTF_8)) {
            String letter = String.valueOf((char) each);
            encoded.append(letter.matches("[\\w.~-]") ? letter : each == ' ' ? "+" : "%%%02X".formatted(each));
        }
        data.add(encoded.toString());
    }

    private String value(String option) {
        if (words.isEmpty()) {
            throw new BadInputException("curl's option " + option + " has no value");
        } else if (words.element().startsWith("@")) {
            throw new BadInputException(
                    "curl's option " + option
                            + " with a value that starts with @ is not supported; give the file to rpcbench's own --data or -H");
        }
        return words.remove();
    }

    private static boolean sets(List<String> headers, String name) {
        return headers.stream().anyMatch(header -> header.regionMatches(true, 0, name + ":", 0, name.length() + 1));
    }
}
