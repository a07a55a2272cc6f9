package rpcbench.model.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.Endpoint;

class DependenciesTest {
    private static final Target SERVICE = Target.of("http://127.0.0.1:{{port}}/")
            .with(TargetKey.COMMAND, List.of("shop --db jdbc:postgresql://{{db}}/shop"));

    @Test
    void aCommandCallsItsDependencyDirectlyUnlessItIsGivenAnotherAddress() {
        ServiceCommand command = command("db=[::1]:5432");

        assertThat(command.command("127.0.0.1", 1)).isEqualTo("shop --db jdbc:postgresql://'[::1]:5432'/shop");
        assertThat(command.calling(List.of(new Dependency("db", "127.0.0.1", 7)))
                        .command("127.0.0.1", 1))
                .isEqualTo("shop --db jdbc:postgresql://127.0.0.1:7/shop");
    }

    @ParameterizedTest
    @CsvSource({
        "db=localhost, is not NAME=HOST:PORT",
        "db=a:70000, is not NAME=HOST:PORT",
        "port=a:1, is taken",
        "stock=a:1, has no {{stock}}"
    })
    void aWrongDependencyIsRefused(String typed, String message) {
        assertThatThrownBy(command(typed)::check).hasMessageContaining(message);
    }

    @Test
    void ofARegistryOnlyTheStartedProviderIsCalled() {
        Target called = new ServiceCommand(SERVICE.with(TargetKey.URL, List.of("zookeeper://127.0.0.1:2181")))
                .runningAt(new Endpoint(Endpoint.Scheme.DUBBO, "127.0.0.1", 20_999), true);

        assertThat(called.endpoint().port()).isEqualTo(2181);
        assertThat(called.get(TargetKey.PROVIDER_PORT)).isEqualTo("20999");
    }

    private static ServiceCommand command(String dependency) {
        return new ServiceCommand(SERVICE.with(TargetKey.DEPENDENCIES, List.of(dependency)));
    }
}
