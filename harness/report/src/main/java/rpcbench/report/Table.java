package rpcbench.report;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Rows of plain text, which each format escapes in its own way.
 *
 * @param numeric the columns to align right
 */
public record Table(String title, String note, List<String> heading, Set<Integer> numeric, List<List<String>> rows) {
    public static final Table NONE = new Table("", "", List.of(), Set.of(), List.of());

    /** One column of a table of items. */
    public record Column<T>(String heading, boolean numeric, Function<T, String> text) {}

    public static <T> Column<T> text(String heading, Function<T, String> text) {
        return new Column<>(heading, false, text);
    }

    public static <T> Column<T> number(String heading, Function<T, String> text) {
        return new Column<>(heading, true, text);
    }

    /** A column that is empty in every row is left out. */
    public static <T> Table of(String title, String note, List<T> items, List<Column<T>> columns) {
        List<Column<T>> used = columns.stream()
                .filter(column -> items.stream()
                        .anyMatch(item -> !column.text().apply(item).isEmpty()))
                .toList();
        return new Table(
                title,
                note,
                used.stream().map(Column::heading).toList(),
                IntStream.range(0, used.size())
                        .filter(index -> used.get(index).numeric())
                        .boxed()
                        .collect(Collectors.toSet()),
                items.stream()
                        .map(item -> used.stream()
                                .map(column -> column.text().apply(item))
                                .toList())
                        .toList());
    }

    static Table pairs(String title, String first, String second, Map<String, String> values) {
        return of(
                title,
                "",
                List.copyOf(values.entrySet()),
                List.of(text(first, Map.Entry::getKey), text(second, Map.Entry::getValue)));
    }
}
