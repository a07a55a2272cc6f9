package rpcbench.report;

import java.util.List;

/**
 * A titled part of a report. The page shows its charts and then its table; the terminal and Markdown show the table.
 *
 * @param lead a sentence that the page shows over the charts; it may be empty
 */
public record Section(String lead, Table table, List<Chart> charts) {
    public static Section of(Table table, Chart... charts) {
        return of(table, List.of(charts));
    }

    /** A chart with nothing to draw is left out. */
    public static Section of(Table table, List<? extends Chart> charts) {
        return new Section(
                "",
                table,
                charts.stream()
                        .filter(chart -> !chart.isEmpty())
                        .map(Chart.class::cast)
                        .toList());
    }

    public String title() {
        return table.title();
    }

    boolean isEmpty() {
        return table.rows().isEmpty() && charts.isEmpty();
    }
}
