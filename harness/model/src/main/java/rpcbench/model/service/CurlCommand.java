package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;

/** A command saved with a browser's or Postman's "copy as cURL". */
final class CurlCommand {
    private static final Map<String, String> LONG = Map.ofEntries(
            Map.entry("-X", "--request"),
            Map.entry("-H", "--header"),
            Map.entry("-d", "--data"),
            Map.entry("-F", "--form"),
            Map.entry("-c", "--cookie-jar"),
            Map.entry("-b", "--cookie"),
            Map.entry("-u", "--user"),
            Map.entry("-A", "--user-agent"),
            Map.entry("-e", "--referer"),
            Map.entry("-G", "--get"),
            Map.entry("-g", "--globoff"),
            Map.entry("-I", "--head"),
            Map.entry("-k", "--insecure"),
            Map.entry("-o", "--output"),
            Map.entry("-w", "--write-out"),
            Map.entry("-m", "--max-time"));

    /** Options that leave the first request as it is. A load follows no redirect, and a login always does. */
    private static final Set<String> IGNORED = Set.of(
            "-s",
            "-S",
            "-v",
            "-i",
            "-L",
            "-f",
            "--silent",
            "--show-error",
            "--verbose",
            "--include",
            "--location",
            "--fail",
            "--http1.1",
            "--no-progress-meter");

    private static final Pattern ENCODED_PLACEHOLDER = Pattern.compile("%7B%7B(?:(?!%7B|%7D|%22).)+%7D%7D");

    private final Deque<byte[]> words;
    private final List<String> headers = new ArrayList<>();
    private final Map<String, String> defaultHeaders = new LinkedHashMap<>();
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();
    private final Map<TargetKey, List<String>> options = new HashMap<>();
    private final MultipartForm form;
    private final boolean hasVariables;
    private boolean hasData;
    private boolean dataInQuery;
    private boolean globOff;
    private boolean pathAsIs;

    private CurlCommand(List<byte[]> words, boolean hasVariables, Function<String, byte[]> files) {
        form = new MultipartForm(files);
        this.hasVariables = hasVariables;
        this.words = new ArrayDeque<>(words);
    }

    /** The request in the file, with whatever else was given beside it. */
    static Target read(String file, TargetFiles sources, Target beside) {
        String text = sources.text(file);
        try {
            if (beside.has(TargetKey.URL)) {
                throw new BadInputException("it names its own URL; give no other");
            }
            Target saved = new CurlCommand(
                            ShellWords.split(text),
                            Placeholders.areDeclaredBy(beside),
                            name -> upload(name, file, sources))
                    .parse();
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

    /** A file is looked for beside the saved command, and then where curl would look, in the working folder. */
    private static byte[] upload(String name, String command, TargetFiles sources) {
        String path = name.replace('\0', '?');
        String beside = Path.of(command).resolveSibling(path).toString();
        return sources.bytes(sources.exists(beside) ? beside : path);
    }

    /** A saved Content-Type has no boundary, or that of the browser. */
    private void useForm() {
        if (hasData) {
            throw new BadInputException("curl takes either --form or --data, not both");
        }
        String type = headers.stream()
                .filter(header -> header.matches("(?is)content-type:\\s*multipart/.*"))
                .findFirst()
                .orElse("Content-Type: multipart/form-data");
        headers.removeIf(header -> sets(List.of(header), "Content-Type"));
        headers.add(type.replaceFirst("(?is);\\s*boundary=[^;]*", "") + "; boundary=" + form.boundary());
        options.put(TargetKey.DATA_BASE64, List.of(Base64.getEncoder().encodeToString(form.body())));
    }

    private Target parse() {
        if (words.isEmpty() || !text(words.remove()).matches("(?i)curl(\\.exe)?")) {
            throw new BadInputException("this is not a curl command");
        }
        while (!words.isEmpty()) {
            byte[] bytes = words.remove();
            String word = text(bytes);
            if (word.matches("(?s)-[^-].+")) {
                boolean takesValue = "XHdFcbuAeowm".indexOf(word.charAt(1)) >= 0;
                words.addFirst(
                        takesValue
                                ? Arrays.copyOfRange(bytes, 2, bytes.length)
                                : ("-" + word.substring(2)).getBytes(UTF_8));
                word = word.substring(0, 2);
            }
            if (!word.startsWith("-")) {
                url(word);
            } else if (!IGNORED.contains(word)) {
                option(LONG.getOrDefault(word, word));
            }
        }
        String url = CurlUrl.asSent(new Target(options, List.of()).get(TargetKey.URL), globOff, pathAsIs);
        String body = data.toString(UTF_8);
        if (!form.isEmpty()) {
            useForm();
        } else if (hasData && dataInQuery) {
            url = url.replaceFirst("(?s)#.*", "");
            url += (url.contains("?") ? "&" : "?") + body;
        } else if (hasData) {
            // As data, a body that starts with @ would name a file.
            if (body.startsWith("@") || !Arrays.equals(body.getBytes(UTF_8), data.toByteArray())) {
                options.put(TargetKey.DATA_BASE64, List.of(Base64.getEncoder().encodeToString(data.toByteArray())));
            } else {
                options.put(TargetKey.DATA, List.of(body));
            }
            defaultHeaders.putIfAbsent("Content-Type", "application/x-www-form-urlencoded");
        }
        options.put(TargetKey.URL, List.of(url));
        defaultHeaders.forEach(
                (name, value) -> headers.addAll(sets(headers, name) ? List.of() : List.of(name + ": " + value)));
        // "Name:" tells curl to leave a header out. It is kept only for those that would otherwise be sent by default.
        headers.removeIf(header -> header.matches("(?i)(?!(user-agent|accept|content-type):)[^:]*:\\s*"));
        return new Target(options, List.of()).with(TargetKey.HEADERS, headers);
    }

    private void option(String name) {
        switch (name) {
            case "--url" -> url(value(name));
            case "--request" -> options.put(TargetKey.METHOD, List.of(value(name)));
            case "--head" -> options.put(TargetKey.METHOD, List.of("HEAD"));
            case "--get" -> dataInQuery = true;
            case "--globoff" -> globOff = true;
            case "--path-as-is" -> pathAsIs = true;
            case "--header" -> headers.add(text(notAFile(name)));
            case "--user-agent" -> headers.add("User-Agent: " + value(name));
            case "--referer" -> headers.add("Referer: " + value(name));
            case "--user" -> headers.add(Credentials.basic(value(name)));
            case "--cookie" -> cookie(value(name));
            case "--data", "--data-binary", "--data-ascii" -> addData(notAFile(name));
            case "--form" -> form.add(value(name));
            case "--form-string" -> form.addText(value(name));
            case "--data-raw" -> addData(bytes(name));
            case "--data-urlencode" -> urlEncoded(bytes(name));
            case "--json" -> {
                data.writeBytes(notAFile(name));
                hasData = true;
                Stream.of("Content-Type", "Accept").forEach(header -> defaultHeaders.put(header, "application/json"));
            }
            case "--compressed" -> defaultHeaders.put("Accept-Encoding", "gzip");
            case "--insecure" -> options.put(TargetKey.INSECURE, List.of("true"));
            case "--http2", "--http2-prior-knowledge" -> options.put(TargetKey.HTTP2, List.of("true"));
            case "--cookie-jar", "--output", "--write-out", "--max-time", "--connect-timeout" -> value(name);
            default ->
                throw new BadInputException(
                        "curl's option " + Words.quote(name.replaceFirst("(?s)=.*", "")) + " is not supported");
        }
    }

    private void url(String url) {
        if (options.put(TargetKey.URL, List.of(url)) != null) {
            throw new BadInputException("it holds more than one URL or command");
        }
    }

    private void cookie(String value) {
        if (!value.contains("=")) {
            throw new BadInputException("curl's option --cookie with a file is not supported");
        }
        defaultHeaders.merge("Cookie", value, (earlier, later) -> earlier + "; " + later);
    }

    private void urlEncoded(byte[] bytes) {
        String value = new String(bytes, ISO_8859_1);
        int equals = value.indexOf('=');
        if (equals < 0 && value.contains("@")) {
            throw new BadInputException("curl's option --data-urlencode with a file is not supported");
        }
        StringBuilder encoded = new StringBuilder(equals > 0 ? value.substring(0, equals + 1) : "");
        for (byte each : Arrays.copyOfRange(bytes, equals + 1, bytes.length)) {
            String letter = String.valueOf((char) each);
            encoded.append(letter.matches("[\\w.~-]") ? letter : each == ' ' ? "+" : "%%%02X".formatted(each));
        }
        // A placeholder must stay readable. Its value is encoded when it is filled in.
        String text = hasVariables
                ? ENCODED_PLACEHOLDER
                        .matcher(encoded)
                        .replaceAll(name -> Matcher.quoteReplacement(Endpoint.decode(name.group(), ISO_8859_1)))
                : encoded.toString();
        addData(text.getBytes(ISO_8859_1));
    }

    private void addData(byte[] part) {
        if (data.size() > 0) {
            data.write('&');
        }
        data.writeBytes(part);
        hasData = true;
    }

    private String value(String option) {
        return text(bytes(option));
    }

    /** For an option whose value names a file if it starts with @. */
    private byte[] notAFile(String option) {
        byte[] value = bytes(option);
        if (text(value).startsWith("@")) {
            throw new BadInputException(
                    "curl's option " + option
                            + " with a value that starts with @ is not supported; give the file to rpcbench's own --data or -H");
        }
        return value;
    }

    private byte[] bytes(String option) {
        if (words.isEmpty()) {
            throw new BadInputException("curl's option " + option + " has no value");
        }
        return words.remove();
    }

    private static String text(byte[] word) {
        return new String(word, UTF_8);
    }

    private static boolean sets(List<String> headers, String name) {
        return headers.stream().anyMatch(header -> header.regionMatches(true, 0, name + ":", 0, name.length() + 1));
    }
}
