package rpcbench.load.saved;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.settings.Choices.DriverKind;

/** The lines that ab and wrk print, each tool's in the order that it prints them. */
enum OutputLine {
    AB_BANNER("This is ApacheBench.*"),
    AB_SOFTWARE("Server Software:.*"),
    AB_HOST("Server Hostname: ([\\w.:\\[\\]-]+)"),
    AB_PORT("Server Port: (\\d+)"),
    AB_TLS("SSL/TLS Protocol:.*"),
    AB_PATH("Document Path: (\\S+)"),
    AB_LENGTH("Document Length: (#) bytes"),
    AB_CONCURRENCY("Concurrency Level: (#)"),
    AB_SECONDS("Time taken for tests: (#) seconds"),
    AB_COMPLETE("Complete requests: (#)"),
    AB_FAILED("Failed requests: (#)"),
    AB_CAUSES("\\(Connect: (#), Receive: (#), Length: (#), Exceptions: (#)\\)"),
    AB_NON_2XX("Non-2xx responses: (#)"),
    AB_KEPT_ALIVE("Keep-Alive requests: (#)"),
    AB_BYTES("Total transferred: (#) bytes"),
    AB_RATE("Requests per second: (#)"),
    AB_MEAN("Time per request: (#) \\[ms\\] \\(mean\\)"),
    AB_TRANSFER("Transfer rate: (#) \\[Kbytes/sec\\]"),
    AB_TOTAL("Total: (#) (#) (#) (#) (#)"),
    AB_P50("50% (#)"),
    AB_P90("90% (#)"),
    AB_P95("95% (#)"),
    AB_P99("99% (#)"),
    AB_MAX("100% (#)"),
    AB_ABORTED("Total of (#) requests completed"),
    /** The command that started wrk2, the only place where its rate shows. */
    WRK_COMMAND(".*?\\bwrk2?\\h(?:.*\\h)?(?-i:-R|--rate)[\\h=]*(\\d+[kM]?)(?:\\h.*)?"),
    WRK_BANNER("Running (~) test @ (\\S+)"),
    WRK_CONNECTIONS("(#) threads and (#) connections"),
    WRK_LATENCY("Latency (~) (\\S+?) (~) \\S+%"),
    WRK_CORRECTED("Latency Distribution \\(HdrHistogram - Recorded Latency\\)"),
    WRK_P50("50(?:\\.0+)?% (~)"),
    WRK_P90("90(?:\\.0+)?% (~)"),
    WRK_P99("99(?:\\.0+)?% (~)"),
    WRK_P999("99\\.90*% (~)"),
    /** wrk2's second distribution, which leaves out the time that requests waited to be sent. */
    WRK_UNCORRECTED("Latency Distribution \\(HdrHistogram - Uncorrected Latency.*"),
    WRK_TOTALS("(#) requests in (~), (#)\\h?([KMGTP]?)B read"),
    WRK_SOCKETS("Socket errors: connect (#), read (#), write (#), timeout (#)"),
    WRK_NON_2XX("Non-2xx or 3xx responses: (#)"),
    WRK_RATE("Requests/sec: (#)"),
    WRK_TRANSFER("Transfer/sec: (#)\\h?([KMGTP]?)B");

    private final Pattern pattern;

    /**
     * In the text, # stands for a number, ~ for a time, and a space for any gap. A line may be quoted, and may have a note
     * after it, but a figure followed by ordinary words is taken for prose and not for output.
     */
    OutputLine(String text) {
        String spaced =
                text.startsWith("Total: ") ? "\\d[\\d,.]*" : "\\d(?:[\\d,._'\u2019]*\\d|(?: \\d{3})+(?:[.,]\\d+)?)?";
        String body = text.replace(": ", ":\\h*")
                .replace(" ", "\\h+")
                .replace("~", "#\\h?(?:[u\u00b5\u03bc]s|ms|s|m|h)")
                .replace("#", spaced);
        pattern = Pattern.compile("(?i)[\\h>|#/;-]*(?:\\^C\\h*)?" + body
                + "(?:[\\h|/]*|\\h+[^\\w\\h].*|\\h\\h+\\D.*|\\h+received.*|\\^C)");
    }

    boolean isWrkPercentile() {
        return name().startsWith("WRK_P");
    }

    DriverKind tool() {
        return name().startsWith("AB") ? DriverKind.AB : DriverKind.WRK;
    }

    Matcher matcher(String text) {
        return pattern.matcher(text);
    }
}
