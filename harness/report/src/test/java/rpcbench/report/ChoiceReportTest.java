package rpcbench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.Analysis;
import rpcbench.report.rank.RankReport;

/** What a report says first about a choice. */
class ChoiceReportTest {
    @Test
    void itGivesTheQuestionTheChoiceItsLeadsItsBoundAndSettings() {
        Analysis analysis = new MadeUpRun()
                .cell("client=per-call", 3000)
                .cell("client=pooled", 5520)
                .cell("client=shared-locked", 2000)
                .analyse();
        Document document = Document.of(new RankReport(analysis));
        Headline headline = document.headlines().get(0);

        assertThat(headline.question()).contains("client");
        assertThat(headline.statement())
                .startsWith("Use pooled. It carries 5,5")
                .contains("1.84x as many as per-call (");
        assertThat(headline.paragraph())
                .contains("2.76x over shared-locked (", "with 95% confidence", "borrows an open connection");
        assertThat(headline.snippets()).containsOnlyKeys("commons-pool2");
        assertThat(document.cautions())
                .anyMatch(caution -> caution.contains("whole windows") && !caution.contains("short turns"));
        assertThat(List.of(
                        Reports.terminal(new RankReport(analysis)),
                        MarkdownFormat.render(document),
                        HtmlFormat.render(document, ChartData.of(analysis))))
                .allSatisfy(report -> assertThat(report).contains("1.84x as many as", "Settings for commons-pool2"))
                .last()
                .asString()
                .contains("setMaxTotal(64)");
        assertThat(MarkdownFormat.render(document)).contains("setMaxTotal(64)");
    }

    @Test
    void aServerThatNoLibraryShipsComesWithTheBestOneThatIsShipped() {
        Headline headline = new MadeUpRun()
                .cell("path=direct server=netty", 9000)
                .cell("path=direct server=hsha", 6000)
                .document()
                .headlines()
                .get(0);

        assertThat(headline.paragraph())
                .contains(
                        "Use netty, but never for work that blocks.",
                        "If yours may block, even now and then, use hsha.",
                        "The best server that a library ships is hsha.");
        assertThat(headline.snippets()).containsOnlyKeys("NettyThriftServer", "libthrift, to use hsha instead");
    }

    @Test
    void aServiceThatThePlanStartsIsRecommendedWithItsCommandLine() {
        Headline headline = new MadeUpRun()
                .started("few", "shop --threads 2 --port {{port}}", 1000)
                .started("many", "shop --threads 16 --port {{port}}", 3000)
                .document()
                .headlines()
                .get(0);

        assertThat(headline.paragraph()).startsWith("Which way to start the service? Use many.");
        assertThat(headline.snippets())
                .containsOnlyKeys("the command line")
                .containsValue("shop --threads 16 --port {{port}}");
    }

    @Test
    void aTieNamesTheEqualsAndWhyOneIsPreferred() {
        Document document = new MadeUpRun()
                .cell("server=hsha workers=64", 10_020)
                .cell("server=hsha workers=8", 10_000)
                .cell("server=hsha workers=1", 5000)
                .racedInShortTurns()
                .document();

        assertThat(document.headlines().get(0).paragraph())
                .contains("Use workers=8.", "As good, to within 5%: workers=64 (", "workers=8 is preferred because");
        assertThat(document.cautions()).anyMatch(caution -> caution.contains("short turns of 20 ms"));
    }

    @Test
    void aRaceThatRanOutOfBudgetStillChoosesAndSaysWhatWouldSettleIt() {
        Headline headline = new MadeUpRun()
                .cell("server=hsha", 10_000)
                .cell("server=thread-pool", 10_000)
                .racedInShortTurns()
                .noisy(6, 0.2)
                .document()
                .headlines()
                .get(0);

        assertThat(headline.statement()).startsWith("The best choice so far is ");
        assertThat(headline.paragraph())
                .contains("This is not settled", "Not ruled out: ")
                .containsPattern("--set budget=\\d+[sm]");
    }

    @Test
    void aSlowSerialisationIsNotBlamedOnItsFramework() {
        Headline headline = new MadeUpRun()
                .cell("path=direct server=hsha", 6000)
                .cell("path=direct server=dubbo serialization=hessian2", 1279)
                .cell("path=direct server=dubbo serialization=fastjson2", 5400)
                .document()
                .headlines()
                .get(0);

        assertThat(headline.paragraph())
                .containsPattern(
                        "The gap to dubbo hessian2 is the serialisation's, not dubbo's: .* 1,2\\d\\d calls/s with hessian2 and 5,[34]\\d\\d calls/s with fastjson2");
    }

    @Test
    void aComparedSettingGetsOneOverallEffectAndATableOfTheConditions() {
        Document document = new MadeUpRun()
                .comparing("client")
                .cell("client=pooled concurrency=10", 2000)
                .cell("client=per-call concurrency=10", 1000)
                .cell("client=pooled concurrency=50", 8000)
                .cell("client=per-call concurrency=50", 1000)
                .noisy(12, 0.0002)
                .document();

        assertThat(document.headlines()).hasSize(1);
        Headline headline = document.headlines().get(0);
        assertThat(headline.statement())
                .contains("Use pooled. pooled carries 4.00x as many calls as per-call", "ahead in both conditions");
        assertThat(headline.tables().get(0).heading()).containsExactly("condition", "pooled", "per-call", "lead");
        assertThat(headline.tables().get(0).rows())
                .extracting(row -> row.get(0) + " " + row.get(3))
                .containsExactly("concurrency=10 2.00x", "concurrency=50 8.00x");
    }

    @Test
    void aComparedValueThatTiesIsCalledATieAndTheRealGainLeads() {
        MadeUpRun run = new MadeUpRun().comparing("client").noisy(12, 0.0002);
        for (String load : List.of(" concurrency=10", " concurrency=50")) {
            run.cell("client=pooled" + load, 2040)
                    .cell("client=thread-local" + load, 2000)
                    .cell("client=per-call" + load, 1000);
        }

        assertThat(run.document().headlines().get(0).statement())
                .contains("pooled carries 2.04x as many calls as per-call", "It ties with thread-local.");
    }

    @Test
    void aTieGoesToTheLibrarysDefaultAndGivesNoRatio() {
        Headline headline = new MadeUpRun()
                .cell("path=direct server=dubbo dubbo-pool=eager queue=10", 6050)
                .cell("path=direct server=dubbo dubbo-pool=fixed queue=10", 6000)
                .document()
                .headlines()
                .get(0);

        assertThat(headline.statement())
                .startsWith("Use dubbo-pool=fixed.")
                .contains("a tie with dubbo-pool=eager")
                .doesNotContain("as many as");
        assertThat(headline.paragraph()).contains("closest to the library's defaults");
    }

    @Test
    void aChoiceSaysWhereItBreaksAndWhichSettingsMatter() {
        String dubbo = "path=direct server=dubbo queue=10 ";
        Headline headline = new MadeUpRun()
                .cell(dubbo + "dubbo-dispatcher=direct", 12_000)
                .cell(dubbo + "dubbo-dispatcher=all", 10_000)
                .cell(dubbo + "dubbo-pool=eager", 10_050)
                .cell(dubbo + "serialization=fastjson2", 11_000)
                .cell(dubbo + "workload=sleep:5ms dubbo-dispatcher=direct", 400)
                .cell(dubbo + "workload=sleep:5ms dubbo-dispatcher=all", 6000)
                .document()
                .headlines()
                .get(1);

        assertThat(headline.statement())
                .contains("but never for work that blocks (sleep:5ms), where it is 15.0x slower");
        assertThat(headline.paragraph())
                .contains(
                        "fastjson2 is 1.10x as fast as hessian2. The chosen setup was not tried with fastjson2",
                        "dubbo-pool did not matter here");
    }

    @Test
    void aFrameworkThatRanWithOneSerialisationIsNotBlamedForIt() {
        Headline headline = new MadeUpRun()
                .cell("path=direct server=hsha", 6000)
                .cell("path=direct server=dubbo", 1500)
                .document()
                .headlines()
                .get(0);

        assertThat(headline.paragraph()).contains("as many as dubbo hessian2 (", "Dubbo ran only with hessian2");
    }

    @Test
    void questionsPastTheFirstScreenAreInATable() {
        MadeUpRun run = new MadeUpRun();
        IntStream.rangeClosed(1, 6)
                .forEach(size -> run.cell("server=hsha payload=" + size + "k", 900)
                        .cell("server=nonblocking payload=" + size + "k", 500));
        Document document = run.document();

        assertThat(document.headlines())
                .singleElement()
                .extracting(Headline::statement)
                .isEqualTo("Use hsha. It was the fastest in all 6 conditions.");
        assertThat(document.following().get(0).table().rows())
                .hasSize(6)
                .allMatch(row -> row.get(1).startsWith("hsha"));
    }

    /** With so few noisy rounds, the paired ratios and the merged figures often disagree on which cell leads. */
    @Test
    void noNumberOfRoundsPutsNullOrAnAbsurdFigureInAReport() {
        for (String load : List.of("concurrency=10", "rate=1000")) {
            for (int rounds = 1; rounds <= 4; rounds++) {
                Analysis analysis = new MadeUpRun()
                        .cell("server=hsha " + load, 1000)
                        .cell("server=netty " + load, 1010)
                        .cell("server=dubbo " + load, 990)
                        .noisy(rounds, 1.5)
                        .analyse();

                assertThat(MarkdownFormat.render(Document.of(new RankReport(analysis)))
                                .replaceAll("(?m)^    .*$", ""))
                        .doesNotContain("null", "NaN", "Infinity", "| 0 to ")
                        .doesNotContainPattern("\\d to \\d+,\\d{3},\\d{3}");
            }
        }
    }

    @Test
    void aServerThatWasNotWatchedIsNotSaidToHaveNoLimit() {
        assertThat(MarkdownFormat.render(
                        new MadeUpRun().cell("target=http://127.0.0.1:1/", 1000).document()))
                .contains("what limits it is not known")
                .doesNotContain("No limit was found", "no limit found");
    }
}
