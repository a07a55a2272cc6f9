package rpcbench.load.variables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.model.file.TextFile;

/**
 * The rows of a {@code --csv} file. All cells share one array, so that a million rows add nothing to the generator's
 * garbage collections. No message shows a cell, since a cell may be a credential.
 */
public final class CsvTable {
    private static final int MAX_ROWS = 2_000_000;
    private static final CSVFormat FORMAT =
            CSVFormat.DEFAULT.builder().setIgnoreEmptyLines(false).get();
    private static final Map<String, String> OTHER_SEPARATORS =
            Map.of(";", "semicolons", "\t", "tabs", "|", "vertical bars");

    private final String file;
    private final List<String> columns;
    private final byte[] cells;
    private final int[] cellEnds;
    private final int[] rowNumbers;

    private CsvTable(String file, Iterator<CSVRecord> records) {
        this.file = file;
        List<String> header = records.hasNext() ? records.next().toList() : List.of();
        columns = header.stream().map(String::strip).toList();
        checkColumns(file, columns);
        // A header that was typed as "a, b" shows that spaces around the cells are only for the eye.
        boolean padded = header.stream().skip(1).anyMatch(name -> name.startsWith(" "));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        IntStream.Builder ends = IntStream.builder().add(0);
        IntStream.Builder numbers = IntStream.builder();
        for (int rows = 1; records.hasNext(); rows++) {
            CSVRecord row = records.next();
            if (rows > MAX_ROWS) {
                throw new BadInputException(
                        file + ": the file is past the limit of " + Units.count(MAX_ROWS) + " rows");
            } else if (row.size() != columns.size() && !differsOnlyInBlanks(row)) {
                throw new BadInputException(
                        "%s: row %d has %d cells, and the first row names %d columns; the names must come first, and a cell with a comma must be in quotes"
                                .formatted(file, row.getRecordNumber(), row.size(), columns.size()));
            }
            for (int column = 0; column < columns.size(); column++) {
                String cell = column < row.size() ? row.get(column) : "";
                text.writeBytes((padded ? cell.strip() : cell).getBytes(UTF_8));
                ends.add(text.size());
            }
            numbers.add((int) row.getRecordNumber());
        }
        cells = text.toByteArray();
        cellEnds = ends.build().toArray();
        rowNumbers = numbers.build().toArray();
        if (rowNumbers.length == 0) {
            throw new BadInputException(
                    file + ": the file needs a row of column names, and at least one row of values");
        }
    }

    public static CsvTable read(String file, byte[] bytes) {
        try (CSVParser parser = CSVParser.parse(TextFile.reader(bytes), FORMAT)) {
            return new CsvTable(
                    file,
                    parser.stream()
                            .filter(row -> !row.stream().allMatch(String::isBlank))
                            .iterator());
        } catch (UncheckedIOException e) {
            throw unreadable(file, e.getCause());
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    public String file() {
        return file;
    }

    public int rows() {
        return rowNumbers.length;
    }

    /** The row that a request uses, numbered as a spreadsheet shows it. */
    int rowNumber(long request) {
        return rowNumbers[(int) (request % rowNumbers.length)];
    }

    /** One for each column that has a name. */
    List<Variable> variables() {
        return IntStream.range(0, columns.size())
                .filter(column -> !columns.get(column).isEmpty())
                .mapToObj(column -> new Variable(
                        columns.get(column), Variable.Kind.COLUMN, values -> cell(values.number(), column)))
                .toList();
    }

    private String cell(long request, int column) {
        int index = (int) (request % rowNumbers.length) * columns.size() + column;
        return new String(cells, cellEnds[index], cellEnds[index + 1] - cellEnds[index], UTF_8);
    }

    /** Spreadsheets add empty cells at the end of some rows, the first one included. */
    private boolean differsOnlyInBlanks(CSVRecord row) {
        return row.stream().skip(columns.size()).allMatch(String::isBlank)
                && columns.stream().skip(row.size()).allMatch(String::isEmpty);
    }

    private static void checkColumns(String file, List<String> columns) {
        OTHER_SEPARATORS.forEach((separator, name) -> {
            if (columns.size() == 1 && columns.get(0).contains(separator)) {
                throw new BadInputException(file + ": its columns are separated by " + name + "; save it with commas");
            }
        });
        for (int column = 0; column < columns.size(); column++) {
            int first = columns.indexOf(columns.get(column));
            if (first < column && !columns.get(column).isEmpty()) {
                throw new BadInputException(
                        "%s: columns %d and %d have the same name".formatted(file, first + 1, column + 1));
            }
        }
    }

    private static BadInputException unreadable(String file, @Nullable Throwable cause) {
        return new BadInputException(file
                + (cause instanceof CharacterCodingException
                        ? ": this is not text in UTF-8 or UTF-16; save it as CSV in UTF-8"
                        : ": this is not CSV with commas; check its quotes, and that it has no semicolons or tabs between cells: "
                                + (cause == null ? "" : cause.getMessage())));
    }
}
