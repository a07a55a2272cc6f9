package rpcbench.runner.hosts;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.LineReader;
import rpcbench.model.service.TargetFiles;

/**
 * Gives a host the jars that it lacks, through the shell that then becomes its agent. A jar is named there by its
 * content. Each is sent with its length and acknowledged before the next, since the end of input may never arrive and
 * {@code head} may read ahead.
 */
final class JarUpload {
    private static final String MARK = "@rpcbench-upload";
    private static final Map<Path, String> NAMES = new ConcurrentHashMap<>();

    /** One line, since some login shells cannot quote a line break. */
    private static final String RECEIVE = String.join(
            "; ",
            "read -r names",
            "missing=",
            "for name in $names; do [ -f \"$name\" ] || missing=\"$missing $name\"; done",
            "echo \"" + MARK + "$missing\"",
            "for name in $missing; do read -r size",
            "part=$(mktemp ./part.XXXXXX)",
            "head -c \"$size\" >\"$part\"",
            "[ $(wc -c <\"$part\") -eq \"$size\" ] || { rm -f \"$part\"; exit 1; }",
            "mv \"$part\" \"$name\"",
            "echo " + MARK,
            "done");

    private JarUpload() {}

    /** @param cache a shell expression; empty for a temporary folder that goes when the agent does */
    static List<String> thenRun(Optional<String> cache, List<String> agent) {
        String enter = cache.map(folder -> "dir=" + folder + "; mkdir -p \"$dir\"")
                .orElse("dir=$(mktemp -d); trap 'rm -r \"$dir\"' EXIT");
        String script = "set -e; " + enter + "; cd \"$dir\"; " + RECEIVE + "; \"$@\"";
        return Stream.concat(Stream.of("sh", "-c", script, "sh"), agent.stream())
                .toList();
    }

    static String nameOf(Path jar) {
        return NAMES.computeIfAbsent(jar, file -> {
            try {
                return TargetFiles.digest(Files.readAllBytes(file)) + ".jar";
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static void send(Collection<Path> jars, Process shell, Consumer<String> noise) throws IOException {
        Map<String, Path> byName =
                jars.stream().collect(Collectors.toMap(JarUpload::nameOf, jar -> jar, (one, same) -> one));
        OutputStream out = shell.getOutputStream();
        out.write((String.join(" ", byName.keySet()) + "\n").getBytes(US_ASCII));
        out.flush();
        for (String name : Pattern.compile(" ")
                .splitAsStream(answer(shell.getInputStream(), noise))
                .filter(byName::containsKey)
                .toList()) {
            Path jar = requireNonNull(byName.get(name));
            out.write((Files.size(jar) + "\n").getBytes(US_ASCII));
            Files.copy(jar, out);
            out.flush();
            answer(shell.getInputStream(), noise);
        }
    }

    /** Reads no further than the answer: what follows belongs to the agent. */
    private static String answer(InputStream in, Consumer<String> noise) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0; next = in.read()) {
            if (next != '\n') {
                // A login shell may print any amount before the answer, on the same line.
                if (bytes.size() > LineReader.KEPT_CHARS && next == MARK.charAt(0)) {
                    bytes.reset();
                }
                if (bytes.size() < 2 * LineReader.KEPT_CHARS) {
                    bytes.write(next);
                }
                continue;
            }
            String line = bytes.toString(UTF_8);
            if (line.contains(MARK)) {
                return line.substring(line.indexOf(MARK) + MARK.length());
            }
            noise.accept(line);
            bytes.reset();
        }
        throw new EOFException();
    }
}
