package rpcbench.model.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

class WatchSpecTest {
    private static final Target SHOP = Target.of("http://127.0.0.1:8080/orders");

    @Test
    void processesAndPagesMayHaveNames() {
        Target target = SHOP.with(TargetKey.PID, List.of("auto", " orders = 12", "13,stock=14"))
                .with(TargetKey.METRICS, List.of("orders=http://127.0.0.1:1/a=b", "http://127.0.0.1:2/"));

        assertThat(WatchSpec.of(target))
                .contains(new WatchSpec(
                        List.of(
                                new WatchSpec.Pid(null, null),
                                new WatchSpec.Pid("orders", 12L),
                                new WatchSpec.Pid(null, 13L),
                                new WatchSpec.Pid("stock", 14L)),
                        List.of(
                                new WatchSpec.Metrics("orders", "http://127.0.0.1:1/a=b"),
                                new WatchSpec.Metrics(null, "http://127.0.0.1:2/")),
                        new WatchSpec.Address("127.0.0.1", 8080)));
    }

    @ParameterizedTest
    @CsvSource({
        "orders=, not the id of one process",
        "'12 13', not the id of one process",
        "'', not the id of one process",
        "a=1;a=2, given twice",
        "a=1;b=1, given twice"
    })
    void aPidThatIsNoneOrIsRepeatedIsRefused(String typed, String reason) {
        assertThatThrownBy(() -> WatchSpec.of(SHOP.with(TargetKey.PID, List.of(typed.split(";", -1)))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
    }
}
