package rpcbench.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Json;

/** What one chart of the page shows. The page's script draws it from its JSON, and adds the legend and the save button. */
public sealed interface Chart {
    String title();

    String note();

    @JsonIgnore
    boolean isEmpty();

    default String json() {
        return Json.MAPPER.writeValueAsString(this);
    }

    /**
     * Lines against two numeric axes. The reader switches each on and off, and the first eight start on.
     *
     * @param threshold a value of the vertical axis to mark with a line
     */
    record Lines(
            String title,
            String note,
            Axis x,
            Axis y,
            List<Line> lines,
            @Nullable Threshold threshold) implements Chart {
        public Lines {
            lines = lines.stream().filter(line -> !line.points().isEmpty()).toList();
        }

        public Lines(String title, String note, Axis x, Axis y, List<Line> lines) {
            this(title, note, x, y, lines, null);
        }

        @Override
        public boolean isEmpty() {
            return lines.isEmpty();
        }
    }

    /**
     * A horizontal bar for each row, smallest first.
     *
     * @param series what each of a row's values is. The later ones are parts of the first, and are drawn over it
     */
    record Bars(String title, String note, String unit, List<String> series, List<Bar> rows) implements Chart {
        public Bars {
            rows = rows.stream()
                    .sorted(Comparator.comparingDouble(row -> row.values().get(0)))
                    .toList();
        }

        @Override
        public boolean isEmpty() {
            return rows.isEmpty();
        }
    }

    record Bar(String label, List<Double> values) {}

    /** A flame graph of a new build, coloured by the change from an old one. The first box is the whole. */
    record Flame(String title, String note, String unit, List<Box> boxes) implements Chart {
        @Override
        public boolean isEmpty() {
            return boxes.isEmpty();
        }
    }

    /** One method in one stack. It begins at {@code start}, and is as wide as {@code next}. */
    record Box(String label, String method, int depth, double start, double old, double next) {}

    /** An axis, whose name includes its unit. */
    record Axis(String name, boolean log) {
        public static Axis linear(String name) {
            return new Axis(name, false);
        }

        public static Axis logarithmic(String name) {
            return new Axis(name, true);
        }
    }

    record Line(String label, List<Point> points) {}

    /** A point of a line. Its label is written beside it, unless it is empty. */
    record Point(double x, double y, String label, Marker marker) {
        public Point(double x, double y) {
            this(x, y, "", Marker.DOT);
        }
    }

    /** The shape that a point is drawn with. */
    enum Marker {
        DOT,
        HOLLOW,
        DIAMOND
    }

    record Threshold(String label, double value) {}
}
