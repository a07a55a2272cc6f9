package rpcbench.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JvmSettingsReaderTest {
    @Test
    void aPropertyIsOverriddenByAnotherValueOrByAnArgumentInAnyOfSpringsSpellings() {
        Properties actual = new Properties();
        actual.putAll(Map.of("a.max-size", "8", "b", "2", "c", "8", "d", "8"));
        actual.put("sun.java.command", "shop.jar --a.maxSize=2 --c=8 file --e=1");

        assertThat(JvmSettingsReader.overridden(
                        actual, Map.of("a.max-size", "8", "b", "8", "c", "8", "d", "8", "f", "8")))
                .containsExactlyInAnyOrder("a.max-size", "b", "f");
    }

    @Test
    void aPlainProgramMustNameAPropertyAsItIsSpelt() {
        String symbols = "12 1: shop.threads\n4 1: shop\n6 1: thread\n6 1: cache.\n4 1: size\n";

        assertThat(JvmSettingsReader.unnamed(
                        symbols, Set.of("shop.threads", "shop.thread", "shop_threads", "cache.size")))
                .containsExactlyInAnyOrder("shop.thread", "shop_threads");
    }

    @Test
    void springBindsAPropertyByItsPrefixAndASetter() {
        String symbols =
                "1 1: org/springframework/boot/SpringApplication\n1 1: a.hikari\n1 1: setPoolSize\n1 1: ${b.c:4}\n";

        assertThat(JvmSettingsReader.unnamed(symbols, Set.of("a.hikari.pool-size", "a.hikari.pool-sise", "b.c")))
                .containsExactly("a.hikari.pool-sise");
    }

    @Test
    void withoutSymbolsNoPropertyIsCalledUnnamed() {
        assertThat(JvmSettingsReader.unnamed("", Set.of("a.b"))).isEmpty();
    }
}
