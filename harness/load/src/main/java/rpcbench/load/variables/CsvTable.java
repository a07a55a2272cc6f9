package rpcbench.load.variables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.model.file.TextFile;
import rpcbench.model.service.CsvFile;

/**
 * The rows of a {@code --csv} file. Many cells share one array, so that a million rows add nothing to the generator's
 * garbage collections. No message shows a cell, since a cell may be a credential.
 */
public final class CsvTable {
    private static final int MAX_ROWS = 2_000_000;
    private static final int BLOCK_ROWS = 1024;
    private static final int SAMPLED_ROWS = 1000;

    /** What the rest of the process needs, beside the file and its table. */
    private static final long SPARE_HEAP_BYTES = 40 << 20;

    private final String file;
    private final List<String> columns;
    private final List<Block> blocks = new ArrayList<>();
    private final Map<String, Boolean> numeric = new ConcurrentHashMap<>();
    private int rows;

    /** Some rows, one after another. No array has to grow as the file is read, which would double the memory needed. */
    private static final class Block {
        private final byte[] cells;
        private final int[] cellEnds;
        private final int[] rowNumbers;

        Block(List<List<String>> rows, int[] rowNumbers, int columns) {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            cellEnds = new int[rows.size() * columns + 1];
            int index = 0;
            for (List<String> row : rows) {
                for (int column = 0; column < columns; column++) {
                    text.writeBytes((column < row.size() ? row.get(column) : "").getBytes(UTF_8));
                    cellEnds[++index] = text.size();
                }
            }
            cells = text.toByteArray();
            this.rowNumbers = rowNumbers.clone();
        }

        long sizeInBytes() {
            return cells.length + (long) Integer.BYTES * (cellEnds.length + rowNumbers.length);
        }
    }

    /** @param heapBytes the most memory that the process may have */
    public CsvTable(CsvFile source, long heapBytes) {
        file = source.name();
        columns = source.columns();
        checkColumns();
        try {
            read(source, heapBytes - SPARE_HEAP_BYTES - source.sizeInBytes());
        } catch (OutOfMemoryError e) {
            blocks.clear();
            throw TextFile.tooLargeForHeap(file);
        }
        if (rows == 0) {
            throw new BadInputException(
                    file + ": the file needs a row of column names, and at least one row of values");
        }
    }

    public String file() {
        return file;
    }

    public int rows() {
        return rows;
    }

    public Stream<String> cells() {
        return LongStream.range(0, (long) rows * columns.size())
                .mapToObj(index -> cell(index / columns.size(), (int) (index % columns.size())));
    }

    /** The row that a request uses, numbered as a spreadsheet shows it. */
    int rowNumber(long request) {
        int row = (int) (request % rows);
        return blocks.get(row / BLOCK_ROWS).rowNumbers[row % BLOCK_ROWS];
    }

    /** One for each column that has a name. */
    List<Variable> variables() {
        return IntStream.range(0, columns.size())
                .filter(column -> !columns.get(column).isEmpty())
                .mapToObj(column -> new Variable(
                        columns.get(column), Variable.Kind.COLUMN, values -> cell(values.number(), column)))
                .toList();
    }

    /** Whether most of a column's first cells are numbers. */
    boolean holdsNumbers(String column) {
        int sampled = Math.min(rows, SAMPLED_ROWS);
        return numeric.computeIfAbsent(
                column,
                unseen -> 2
                                * IntStream.range(0, sampled)
                                        .filter(row -> NumberUtils.isParsable(cell(row, columns.indexOf(column))
                                                .strip()))
                                        .count()
                        > sampled);
    }

    private String cell(long request, int column) {
        int row = (int) (request % rows);
        Block block = blocks.get(row / BLOCK_ROWS);
        int index = row % BLOCK_ROWS * columns.size() + column;
        return new String(block.cells, block.cellEnds[index], block.cellEnds[index + 1] - block.cellEnds[index], UTF_8);
    }

    private void read(CsvFile source, long roomBytes) {
        List<List<String>> pending = new ArrayList<>();
        int[] numbers = new int[BLOCK_ROWS];
        AtomicLong room = new AtomicLong(roomBytes);
        source.forEachRow((row, number) -> {
            checkRow(row, number);
            numbers[pending.size()] = (int) number;
            pending.add(row);
            if (++rows % BLOCK_ROWS == 0) {
                Block block = new Block(pending, numbers, columns.size());
                if (room.addAndGet(-block.sizeInBytes()) < 0) {
                    throw TextFile.tooLargeForHeap(file);
                }
                blocks.add(block);
                pending.clear();
            }
        });
        blocks.add(new Block(pending, numbers, columns.size()));
    }

    private void checkRow(List<String> row, long number) {
        if (rows == MAX_ROWS) {
            throw new BadInputException(file + ": the file is past the limit of " + Units.count(MAX_ROWS) + " rows");
        } else if (row.size() != columns.size() && !differsOnlyInBlanks(row)) {
            throw new BadInputException(
                    "%s: row %d has %d cells, and the header names %d columns; a request uses a column as {{name}}, and a cell that holds the separator must be in quotes"
                            .formatted(file, number, row.size(), columns.size()));
        }
    }

    /** Spreadsheets add empty cells at the end of some rows, the header included. */
    private boolean differsOnlyInBlanks(List<String> row) {
        return row.stream().skip(columns.size()).allMatch(String::isBlank)
                && columns.stream().skip(row.size()).allMatch(String::isEmpty);
    }

    private void checkColumns() {
        for (int column = 0; column < columns.size(); column++) {
            int first = columns.indexOf(columns.get(column));
            if (first < column && !columns.get(column).isEmpty()) {
                throw new BadInputException(
                        "%s: columns %d and %d have the same name".formatted(file, first + 1, column + 1));
            }
        }
    }
}
