package rpcbench.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibraryDefaultsTest {
    @ParameterizedTest
    @CsvSource({
        "defaults=library server=hsha, workers=5 queue=unbounded backlog=50 pool-size=8 timeout=5s",
        "defaults=library server=hsha workers=9, workers=9 backlog=50",
        "defaults=library server=thread-pool, workers=unbounded queue=0",
        "defaults=library server=dubbo providers=2, workers=200 queue=0 timeout=1s retries=2 dubbo-balance=random",
        "defaults=library server=dubbo retries=0 selectors=2, retries=0 selectors=2",
        "defaults=library server=triple dubbo-pool=eager, workers=unbounded queue=1",
        "server=dubbo dubbo-pool=cached, workers=64 queue=0",
        "server=dubbo providers=2 dubbo-balance=Round-Robin, dubbo-balance=roundrobin"
    })
    void aKeyThatIsNotSetTakesTheDefaultThatFitsTheCell(String given, String expected) {
        Settings cell = settings(given).resolved();

        assertThat(cell.toString().split(" ")).contains(expected.split(" "));
        assertThat(cell.resolved()).isEqualTo(cell);
    }

    @ParameterizedTest
    @CsvSource({
        "defaults=library server=dubbo, selectors",
        "server=dubbo dubbo-dispatcher=direct dubbo-pool=eager, dubbo-pool",
        "server=dubbo dubbo-dispatcher=direct, workers",
        "server=triple dubbo-dispatcher=direct, dubbo-dispatcher",
        "server=dubbo dubbo-balance=random, dubbo-balance",
        "server=dubbo providers=2 dubbo-balance=random, balance"
    })
    void aKeyWithNoKnownValueOrNoEffectIsLeftOut(String given, String key) {
        assertThat(settings(given).resolved().has(Keys.named(key))).isFalse();
    }

    @Test
    void libraryDefaultsMakeNoSecondSetupWhereNoLibraryHasAny() {
        assertThat(settings("defaults=library server=netty path=direct").resolved())
                .isEqualTo(settings("server=netty path=direct").resolved());
    }

    @Test
    void dubboIsGivenOnlyWhatDiffersFromItsDefaults() {
        Settings cell = settings("defaults=library server=dubbo workers=400").resolved();

        assertThat(DubboProperties.protocol(cell))
                .containsEntry("threads", "400")
                .doesNotContainKeys("queues", "iothreads");
        assertThat(DubboProperties.consumer(cell)).doesNotContainKeys("timeout", "retries");
    }

    @ParameterizedTest
    @CsvSource({"dubbo-pool=limited queue=unbounded, use queue 0", "workers=unbounded, use cached"})
    void aDubboPoolThatWouldNotGrowAsAskedIsRefused(String given, String advice) {
        assertThat(DubboProperties.whyNot(settings("server=dubbo " + given)))
                .get()
                .asString()
                .contains(advice);
    }

    private static Settings settings(String pairs) {
        Map<String, String> values = Arrays.stream(pairs.split(" "))
                .map(pair -> pair.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return Settings.of(values);
    }
}
