package rpcbench.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.model.Role;
import tools.jackson.databind.JsonNode;

/** {@code summary.csv}: one row for each cell, with the same columns in every run. An absent figure is empty. */
final class CsvFormat {
    private CsvFormat() {}

    static String render(SummaryJson summary) {
        Map<String, String> pointers = pointers();
        StringBuilder out = new StringBuilder();
        try (CSVPrinter csv = new CSVPrinter(out, CSVFormat.RFC4180)) {
            csv.printRecord(Stream.concat(pointers.keySet().stream(), Stream.of("findings", "exceptions"))
                    .toList());
            for (SummaryJson.Cell cell : summary.cells()) {
                JsonNode json = Json.MAPPER.valueToTree(cell);
                Stream<String> values = pointers.values().stream()
                        .map(pointer ->
                                json.at(pointer).isMissingNode() && pointer.startsWith("/errors/") && json.has("errors")
                                        ? "0"
                                        : text(json.at(pointer)));
                csv.printRecord(Stream.concat(
                                values,
                                Stream.of(
                                        Text.ids(cell.measurement().findings()),
                                        Text.errors(cell.measurement().exceptions())))
                        .toList());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }

    /** Each column, and where the cell's JSON has it. */
    private static Map<String, String> pointers() {
        Map<String, String> columns = new LinkedHashMap<>();
        Stream.of("label", "status", "throughput").forEach(field -> columns.put(field, "/" + field));
        columns.put("throughput_low", "/throughput_interval/0");
        columns.put("throughput_high", "/throughput_interval/1");
        Stream.of("mean", "p50", "p90", "p95", "p99", "p999", "max")
                .forEach(field -> columns.put(field + "_ms", "/latency_ms/" + field));
        Stream.of("ok", "failed").forEach(field -> columns.put(field, "/requests/" + field));
        Stream.of("seconds", "bytes_per_second", "loop").forEach(field -> columns.put(field, "/" + field));
        for (Role role : Role.values()) {
            Stream.of("cpu_percent", "cpu_us_per_call", "allocated_bytes_per_call", "oom")
                    .forEach(field -> columns.put(role + "_" + field, "/" + role + "/" + field));
        }
        Stream.of("http_hop", "pool_wait", "connect", "wire_and_queue", "handler")
                .forEach(field -> columns.put(field + "_ms", "/time_split_ms/" + field));
        Arrays.stream(FailureKind.values()).forEach(kind -> columns.put("failed_" + kind, "/errors/" + kind));
        Keys.names().forEach(key -> columns.put(key, "/settings/" + key));
        columns.put("capacity", "/capacity/rate");
        return columns;
    }

    /** A spreadsheet would run text that starts like a formula. */
    private static String text(JsonNode value) {
        if (value.isNumber()) {
            return value.decimalValue().toPlainString();
        }
        return value.asString("").replaceFirst("^[=+\\-@\\t\\r]", "'$0");
    }
}
