package rpcbench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.findings.FindingId;
import rpcbench.model.RunFolder;
import rpcbench.report.rank.RankReport;

/** Each study's report opens with its answer. The runs are short ones that were stored. */
class StudyHeadlinesTest {
    @Test
    void timeoutsShowTheWastedWorkAndTheTimeOutThatAvoidsIt() {
        assertThat(firstHeadline("timeouts").paragraph())
                .contains(
                        "In 1 of 4 cells most of the provider's work was wasted",
                        "With hsha workers=2 timeout=80ms the provider finished 39.4 calls/s, and callers got 0",
                        "With timeout=2s and nothing else changed, they got 38.0",
                        "500 ms in this example");
    }

    @Test
    void theMemoryOfIdleConnectionsSpansTheFiguresOfItsTable() {
        Document document = document("hold");
        Table table = document.leading().get(0).table();
        List<String> sizes = table.rows().stream()
                .map(row -> row.get(table.heading().indexOf("KB each")))
                .sorted(Comparator.comparingDouble(Double::parseDouble))
                .toList();

        assertThat(document.headlines().get(0).paragraph())
                .contains(
                        "from " + sizes.get(0) + " KB with netty",
                        "to " + sizes.get(sizes.size() - 1) + " KB with thread-pool",
                        "also takes a thread with thread-pool");
    }

    @Test
    void aSlowTailNamesTheServerThatAvoidsIt() {
        assertThat(firstHeadline("slow-tail").paragraph())
                .contains("Yes, in 1 of 2 cells", "To avoid that, use hsha.", "with nonblocking");
    }

    @Test
    void aHeapThatRoseInTwoLargeStepsDoesNotPassForHealthy() {
        assertThat(firstHeadline("soak").statement())
                .contains("provider heap after GC", "from 6.12 to 81.5 MB")
                .doesNotStartWith("No");
        assertThat(MarkdownFormat.render(document("soak")))
                .contains("kept getting worse")
                .doesNotContain("steady");
    }

    @Test
    void aSweepOfConsumersSaysHowFarTheyHelpAndHowSureThatIs() {
        assertThat(firstHeadline("three-consumers").paragraph())
                .startsWith("How far does raising consumers raise throughput?")
                .contains("consumers=3, with 744 calls/s", "At consumers=2 it carried 671", "provider-workers")
                .doesNotContain("too noisy to be sure");
        assertThat(MarkdownFormat.render(document("three-consumers")))
                .containsPattern("consumers=3 \\| [^|]*consumers=2 \\| [\\d.]+x \\| A ");
        assertThat(new MadeUpRun()
                        .cell("concurrency=10", 1000)
                        .cell("concurrency=20", 2000)
                        .noisy(2, 0.01)
                        .document()
                        .headlines()
                        .get(0)
                        .paragraph())
                .contains("too noisy to be sure");
    }

    @Test
    void aFindingThatCellsShareIsSaidOnce() {
        assertThat(MarkdownFormat.render(document("hold")))
                .containsOnlyOnce("### not-warm")
                .contains("A doubt, in all 5 cells.");
        assertThat(document("hold").findings())
                .allSatisfy(group -> assertThat(group.cases())
                        .extracting(FindingGroup.Case::advice)
                        .doesNotHaveDuplicates());
    }

    @Test
    void everyFindingHasAnExplanation() {
        assertThat(Arrays.stream(FindingId.values())
                        .filter(id -> Glossary.meaning(id).isEmpty()))
                .as("findings that glossary.json lacks")
                .isEmpty();
    }

    private static Headline firstHeadline(String run) {
        return document(run).headlines().get(0);
    }

    private static Document document(String run) {
        return Document.of(RankReport.of(
                RunFolder.existing(Path.of("src/test/resources/runs", run)).read()));
    }
}
