package rpcbench.model.calls;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.model.file.TextFile;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** The lines of a calls file that hold a call. */
public final class CallsFile {
    public static final int MAX_CALLS = 2_000_000;
    public static final int MAX_BYTES = 512 << 20;

    /** The file, its lines and its encoded calls are all in memory at once. */
    private static final int COPIES_IN_HEAP = 3;

    private static final int HEAP_BYTES_A_CALL = 300;

    private final String name;
    private final List<String> lines = new ArrayList<>();
    private int[] lineNumbers = new int[1024];
    private Optional<String> warning = Optional.empty();

    public CallsFile(String name, TargetFiles sources) {
        this.name = name;
        byte[] bytes = sources.bytes(name, MAX_BYTES);
        long spareBytes = Runtime.getRuntime().maxMemory() - (long) COPIES_IN_HEAP * bytes.length;
        try (BufferedReader text = TextFile.lenientReader(new ByteArrayInputStream(bytes))) {
            int number = 0;
            for (String line = text.readLine(); line != null; line = text.readLine()) {
                number++;
                add(line.strip(), number);
                if ((long) HEAP_BYTES_A_CALL * lines.size() > spareBytes) {
                    throw TextFile.tooLargeForHeap(name);
                }
            }
        } catch (IOException e) {
            throw new AssertionError("the bytes are in memory", e);
        }
        if (lines.size() > 1 && isCutOff(lines.get(lines.size() - 1))) {
            warning = Optional.of(place(lines.size() - 1) + ": the last line is cut off, and is left out");
            lines.remove(lines.size() - 1);
        } else if (lines.isEmpty()) {
            throw new BadInputException(name + ": the file holds no call");
        }
    }

    /** What the user should know about the target's calls file, if it has one. */
    public static Optional<String> warning(Target target, TargetFiles sources) {
        return target.find(TargetKey.CALLS).flatMap(file -> new CallsFile(file, sources).warning);
    }

    String name() {
        return name;
    }

    int size() {
        return lines.size();
    }

    int lineNumber(int index) {
        return lineNumbers[index];
    }

    String place(int index) {
        return name + ":" + lineNumbers[index];
    }

    Target call(int index) {
        String line = lines.get(index);
        try {
            if (line.indexOf('\ufffd') >= 0 || line.indexOf(0) >= 0) {
                throw new BadInputException("this is not text in UTF-8 or UTF-16; save the file as UTF-8");
            }
            return CallLine.parse(line);
        } catch (JacksonException e) {
            throw new BadInputException(place(index) + ": " + whyNotJson(line, e));
        } catch (BadInputException e) {
            throw e.at(place(index) + ": ");
        }
    }

    /** Passes over empty lines, comments, and the brackets of a JSON array that has a call on each line. */
    private void add(String line, int number) {
        if (line.isEmpty() || line.startsWith("#") || line.startsWith("//") || line.equals("[") || line.equals("]")) {
            return;
        } else if (lines.size() == MAX_CALLS) {
            throw new BadInputException(name + ": the file is past the limit of " + Units.plural(MAX_CALLS, "call"));
        } else if (lines.size() == lineNumbers.length) {
            lineNumbers = Arrays.copyOf(lineNumbers, 2 * lines.size());
        }
        lineNumbers[lines.size()] = number;
        lines.add(line);
    }

    /** A whole line that is wrong is refused later, like any other. */
    private static boolean isCutOff(String line) {
        try {
            CallLine.parse(line);
            return false;
        } catch (JacksonException e) {
            return line.startsWith("{") && (e instanceof UnexpectedEndOfInputException || !line.endsWith("}"));
        } catch (BadInputException e) {
            return false;
        }
    }

    private static String whyNotJson(String line, JacksonException e) {
        String advice = line.contains("{{")
                ? "a {{name}} needs quotes around it here"
                : line.startsWith("{")
                        ? "each call is a JSON object on one line"
                        : "start a comment with #, or make a calls file from a log with: rpcbench record --from LOG";
        return "this is not JSON"
                + (e.getLocation() == null
                        ? ""
                        : ", at column " + e.getLocation().getColumnNr()) + "; " + advice;
    }
}
