package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.file.TextFile;

/**
 * A {@code --csv} file, as a spreadsheet saves it. Its header is the row that names the most placeholders of the requests.
 * That also shows its separator, and leaves out any title above it.
 */
public final class CsvFile {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

    /** Excel reads the separator from such a first line, and does not show that line. */
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[,;\\s]*");

    private static final int MAX_HEADER_ROW = 50;
    private static final int MAX_FIRST_LINE_CHARS = 100;

    private final String name;
    private final byte[] bytes;
    private final @Nullable Charset charset;
    private final Header header;

    /** @param named how many of its cells are placeholders */
    private record Header(char separator, long row, List<String> cells, long named) {}

    /**
     * @param charset absent for UTF-8, or UTF-16 with a byte order mark
     * @param placeholders the names that the requests use
     */
    public CsvFile(String name, byte[] bytes, @Nullable Charset charset, Set<String> placeholders) {
        this.name = name;
        this.bytes = bytes;
        this.charset = charset;
        try {
            header = findHeader(placeholders);
        } catch (IOException e) {
            throw unreadable(e);
        }
        if (header.cells().stream().anyMatch(cell -> cell.contains("\0"))) {
            throw unreadable(new CharacterCodingException());
        }
    }

    /** Empty if the target has none. */
    public static Optional<CsvFile> of(Target target, TargetFiles sources) {
        return target.find(TargetKey.CSV)
                .map(file -> new CsvFile(
                        file,
                        sources.bytes(file, TargetFiles.MAX_CSV_BYTES),
                        target.find(TargetKey.CSV_ENCODING)
                                .map(CsvFile::charset)
                                .orElse(null),
                        Placeholders.usedBy(target, sources)));
    }

    public String name() {
        return name;
    }

    public int sizeInBytes() {
        return bytes.length;
    }

    /** The cells of the header, without spaces around them. */
    public List<String> columns() {
        return header.cells().stream().map(String::strip).toList();
    }

    /** Gives each row below the header that is not empty, with its number as a spreadsheet shows it. */
    public void forEachRow(ObjLongConsumer<List<String>> action) {
        // A header that was typed as "a, b" shows that spaces around the cells are only for the eye.
        boolean padded = header.cells().stream().skip(1).anyMatch(cell -> cell.startsWith(" "));
        try (CSVParser parser = parser(header.separator(), padded)) {
            for (CSVRecord row : parser) {
                if (row.getRecordNumber() > header.row() && !isEmpty(row)) {
                    action.accept(Arrays.asList(row.values()), row.getRecordNumber());
                }
            }
        } catch (UncheckedIOException e) {
            throw unreadable(requireNonNull(e.getCause()));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Of rows that name equally many, the first one wins, and then the separator that gives it the most cells. */
    private Header findHeader(Set<String> placeholders) throws IOException {
        List<Character> separators = declaredSeparator(reader()).map(List::of).orElse(SEPARATORS);
        List<Header> candidates = new ArrayList<>();
        IOException failure = null;
        for (char separator : separators) {
            try (CSVParser parser = parser(separator, false)) {
                parser.stream()
                        .filter(row -> !isEmpty(row))
                        .limit(MAX_HEADER_ROW)
                        .forEachOrdered(row -> candidates.add(new Header(
                                separator,
                                row.getRecordNumber(),
                                row.toList(),
                                row.stream()
                                        .map(String::strip)
                                        .distinct()
                                        .filter(placeholders::contains)
                                        .count())));
            } catch (UncheckedIOException otherSeparator) {
                failure = otherSeparator.getCause();
            }
        }
        if (candidates.isEmpty() && failure != null) {
            throw failure;
        }
        return candidates.stream()
                .min(Comparator.comparingLong((Header each) -> -each.named())
                        .thenComparingLong(Header::row)
                        .thenComparingInt(each -> -each.cells().size()))
                .orElse(new Header(',', 0, List.of(), 0));
    }

    private CSVParser parser(char separator, boolean padded) throws IOException {
        BufferedReader text = reader();
        var unused = declaredSeparator(text);
        return CSVFormat.DEFAULT
                .builder()
                .setDelimiter(separator)
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(padded)
                .get()
                .parse(text);
    }

    /** Consumes the first line if that names the separator. */
    private static Optional<Character> declaredSeparator(BufferedReader text) throws IOException {
        char[] start = new char[MAX_FIRST_LINE_CHARS];
        text.mark(start.length);
        int length = Math.max(0, text.read(start));
        text.reset();
        Matcher line = SEPARATOR_LINE.matcher(
                new String(start, 0, length).lines().findFirst().orElse(""));
        if (!line.matches() || line.group(1).equals("\"")) {
            return Optional.empty();
        }
        var unused = text.readLine();
        return Optional.of(line.group(1).charAt(0));
    }

    /** UTF-8 is read with or without its byte order mark, whether or not the user named it. */
    private BufferedReader reader() {
        return new BufferedReader(
                charset == null || charset.equals(UTF_8)
                        ? TextFile.reader(bytes)
                        : new InputStreamReader(new ByteArrayInputStream(bytes), charset.newDecoder()));
    }

    private static boolean isEmpty(CSVRecord row) {
        return Arrays.stream(row.values()).allMatch(String::isBlank);
    }

    private static Charset charset(String typed) {
        try {
            return Charset.forName(typed.strip());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "csv-encoding " + Words.quote(typed) + " is not an encoding such as GBK or windows-1252");
        }
    }

    private BadInputException unreadable(IOException cause) {
        return new BadInputException(
                cause instanceof CharacterCodingException
                        ? "%s: this is not text in %s; name its encoding with --csv-encoding, such as GBK or windows-1252, or save it as CSV in UTF-8"
                                .formatted(name, charset == null ? "UTF-8 or UTF-16" : charset)
                        : name + ": this is not CSV; check its quotes: " + cause.getMessage());
    }
}
