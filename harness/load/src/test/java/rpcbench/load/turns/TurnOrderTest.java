package rpcbench.load.turns;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TurnOrderTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 7, 12, 15})
    void aCycleBalancesPositionsAndWhoFollowsWhom(int rivals) {
        int passes = TurnOrder.balancedPasses(rivals);
        List<Integer> order = TurnOrder.of(rivals, passes, 7);
        Map<List<Integer>, Integer> positions = new HashMap<>();
        Map<List<Integer>, Integer> neighbours = new HashMap<>();
        for (int turn = 0; turn < order.size(); turn++) {
            positions.merge(List.of(order.get(turn), turn % rivals), 1, Integer::sum);
            if (turn % rivals > 0) {
                neighbours.merge(List.of(order.get(turn - 1), order.get(turn)), 1, Integer::sum);
            }
        }
        assertThat(positions.values()).hasSize(rivals * rivals).allMatch(count -> count == passes / rivals);
        assertThat(neighbours.values()).hasSize(rivals * (rivals - 1)).allMatch(count -> count == passes / rivals);
    }

    @Test
    void theSeedDecidesTheOrderAndEveryPassHasEveryRival() {
        List<Integer> order = TurnOrder.of(5, 13, 1);
        assertThat(order).hasSize(65).isEqualTo(TurnOrder.of(5, 13, 1)).isNotEqualTo(TurnOrder.of(5, 13, 2));
        for (int pass = 0; pass < 13; pass++) {
            assertThat(order.subList(pass * 5, pass * 5 + 5)).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
        }
    }
}
