package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rpcbench.core.BadInputException;

/** The body that curl makes of its {@code --form} options. */
final class MultipartForm {
    /** The endings that curl knows. It sends any other file as bytes. */
    private static final Map<String, String> TYPES = Map.of(
            "gif",
            "image/gif",
            "jpg",
            "image/jpeg",
            "jpeg",
            "image/jpeg",
            "png",
            "image/png",
            "svg",
            "image/svg+xml",
            "txt",
            "text/plain",
            "htm",
            "text/html",
            "html",
            "text/html",
            "pdf",
            "application/pdf",
            "xml",
            "application/xml");

    /** A word that may be in double quotes, and then either the next of curl's settings or the end. */
    private static final Pattern WORD = Pattern.compile(
            "(?s)\\G(?:;\\s*(type|filename|headers|encoder)=)?(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|(.*?))(?=;\\s*(?:type|filename|headers|encoder)=|\\z)");

    private final Function<String, byte[]> files;
    private final List<byte[]> parts = new ArrayList<>();

    /** @param files reads a file that an option names */
    MultipartForm(Function<String, byte[]> files) {
        this.files = files;
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    /** Takes the value of {@code --form-string}, in which no character is special. */
    void addText(String option) {
        add(name(option), Map.of(), option.split("=", 2)[1].getBytes(UTF_8));
    }

    /** Takes the value of {@code --form}: {@code name=text}, {@code name=@file} or {@code name=<file}, with any settings. */
    void add(String option) {
        String name = name(option);
        String value = option.split("=", 2)[1];
        boolean isFile = value.startsWith("@") || value.startsWith("<");
        Map<String, String> words = new HashMap<>();
        WORD.matcher(value.substring(isFile ? 1 : 0))
                .results()
                .forEach(word -> words.putIfAbsent(
                        Objects.requireNonNullElse(word.group(1), ""),
                        word.group(2) == null ? word.group(3) : word.group(2).replaceAll("\\\\([\"\\\\])", "$1")));
        if (words.containsKey("headers") || words.containsKey("encoder")) {
            throw new BadInputException("curl's option --form with headers= or encoder= is not supported");
        }
        String content = words.getOrDefault("", "");
        if (value.startsWith("@")) {
            words.putIfAbsent("filename", content.replaceFirst(".*[/\\\\]", ""));
            words.putIfAbsent(
                    "type",
                    TYPES.getOrDefault(
                            content.replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT), "application/octet-stream"));
        }
        add(name, words, isFile ? files.apply(content) : content.getBytes(UTF_8));
    }

    /** It is made from the parts, so that none of them can hold it. */
    String boundary() {
        return "----"
                + TargetFiles.digest(parts.stream()
                        .map(TargetFiles::digest)
                        .collect(Collectors.joining())
                        .getBytes(UTF_8));
    }

    byte[] body() {
        String line = "--" + boundary();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            body.writeBytes((line + "\r\n").getBytes(UTF_8));
            body.writeBytes(part);
            body.writeBytes("\r\n".getBytes(UTF_8));
        }
        body.writeBytes((line + "--\r\n").getBytes(UTF_8));
        return body.toByteArray();
    }

    private void add(String name, Map<String, String> settings, byte[] content) {
        ByteArrayOutputStream part = new ByteArrayOutputStream();
        part.writeBytes(("Content-Disposition: form-data; name=" + quoted(name)
                        + (settings.containsKey("filename") ? "; filename=" + quoted(settings.get("filename")) : "")
                        + (settings.containsKey("type")
                                ? "\r\nContent-Type: " + settings.get("type").replaceAll("\\R", " ")
                                : "")
                        + "\r\n\r\n")
                .getBytes(UTF_8));
        part.writeBytes(content);
        parts.add(part.toByteArray());
    }

    private static String name(String option) {
        if (!option.contains("=")) {
            throw new BadInputException("curl's option --form takes name=value");
        }
        return option.split("=", 2)[0];
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A") + '"';
    }
}
