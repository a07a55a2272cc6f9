package rpcbench.report;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Words;

/**
 * Rows of plain text, which each format escapes in its own way.
 *
 * @param numeric the columns to align right
 * @param shades for each column that is shaded, the shade of each row
 */
public record Table(
        String title,
        String note,
        List<String> heading,
        Set<Integer> numeric,
        List<List<String>> rows,
        Map<Integer, List<Shade>> shades) {
    public static final Table NONE = new Table("", "", List.of(), Set.of(), List.of(), Map.of());

    /** One column of a table of items. */
    public record Column<T>(
            String heading,
            boolean numeric,
            Function<T, String> text,
            @Nullable Function<T, Shade> shade) {
        public Column<T> shaded(Function<T, Shade> by) {
            return new Column<>(heading, numeric, text, by);
        }
    }

    /** How good a figure is, for a format that has colours. Its text must say the same. */
    public enum Shade {
        BEST,
        GOOD,
        POOR,
        BAD
    }

    /** The names of the styles of one of its fields. */
    public String style(int row, int column) {
        return Stream.concat(
                        Stream.of("number").filter(style -> numeric.contains(column)),
                        Stream.ofNullable(shades.get(column)).map(each -> Words.of(each.get(row))))
                .collect(Collectors.joining(" "));
    }

    public static <T> Column<T> text(String heading, Function<T, String> text) {
        return new Column<>(heading, false, text, null);
    }

    public static <T> Column<T> number(String heading, Function<T, String> text) {
        return new Column<>(heading, true, text, null);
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
                        .toList(),
                IntStream.range(0, used.size())
                        .filter(index -> used.get(index).shade() != null)
                        .boxed()
                        .collect(Collectors.toMap(
                                index -> index,
                                index -> items.stream()
                                        .map(requireNonNull(used.get(index).shade()))
                                        .toList())));
    }

    static Table pairs(String title, String first, String second, Map<String, String> values) {
        return of(
                title,
                "",
                List.copyOf(values.entrySet()),
                List.of(text(first, Map.Entry::getKey), text(second, Map.Entry::getValue)));
    }
}
