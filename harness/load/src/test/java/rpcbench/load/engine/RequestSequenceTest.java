package rpcbench.load.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.model.RequestNumbers;

class RequestSequenceTest {
    private static final WeightedRotation MIX = new WeightedRotation(List.of(
            new WeightedRotation.Method("fast", 3, 300, false), new WeightedRotation.Method("slow", 1, 1, false)));

    @Test
    void eachHostKeepsTheMixHoweverFastItIsAndNoTwoShareANumber() {
        List<Call> quick = take(new RequestSequence(MIX, new RequestNumbers(7, 0, 2)), 400);
        List<Call> slow = take(new RequestSequence(MIX, new RequestNumbers(7, 1, 2)), 40);

        assertThat(quick).filteredOn(call -> call.method == 1).hasSize(100);
        assertThat(slow).filteredOn(call -> call.method == 1).hasSize(10);
        assertThat(Stream.concat(quick.stream(), slow.stream()).map(call -> call.number))
                .doesNotHaveDuplicates()
                .allMatch(number -> number >= 7);
    }

    @Test
    void theNextLoadCarriesOnThroughTheFileAndSaysWhenItStartsAgain() {
        RequestSequence first = new RequestSequence(MIX, new RequestNumbers(0, 0, 1));
        List<Call> calls = new ArrayList<>(take(first, 151));
        RequestSequence second =
                new RequestSequence(MIX, new RequestNumbers(first.position().next(), 0, 1));
        second.skip();
        calls.addAll(take(second, 249));

        assertThat(calls.stream().filter(call -> call.method == 0).map(call -> call.request))
                .hasSize(300)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(second.position().repeated()).isEmpty();
        assertThat(take(second, 1).get(0).request).isZero();
        assertThat(second.position().repeated()).singleElement().asString().contains("300 lines of the data of fast");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 6, 1000})
    void rivalsGetTheSameLinesInTheSameOrderUnderNumbersOfTheirOwn(int lines) {
        List<Call> old = ofRival(0, lines, 1500);
        List<Call> next = ofRival(1, lines, 1500);

        assertThat(next.stream().map(call -> call.request).toList())
                .isEqualTo(old.stream().map(call -> call.request).toList());
        assertThat(old.stream().map(call -> call.request).distinct()).hasSize(lines);
        assertThat(Stream.concat(old.stream(), next.stream())
                        .map(call -> call.number)
                        .distinct())
                .hasSize(3000);
    }

    @Test
    void theLinesOfALongFileAreDealtOutSoThatNoRivalGetsAllTheOddOnes() {
        List<Call> old = ofRival(0, 100_000, 2000);
        List<Call> next = ofRival(1, 100_000, 2000);

        assertThat(old.stream().filter(call -> call.request % 2 == 0).count()).isBetween(900L, 1100L);
        assertThat(Stream.concat(old.stream(), next.stream())
                        .map(call -> call.request)
                        .distinct())
                .hasSize(4000);
    }

    private static List<Call> ofRival(int rival, int lines, int count) {
        WeightedRotation file = new WeightedRotation(List.of(new WeightedRotation.Method("find", 1, lines, false)));
        return take(new RequestSequence(file, new RequestNumbers(7, 0, 1, rival, 2)), count);
    }

    private static List<Call> take(RequestSequence sequence, int count) {
        return Stream.generate(() -> new Call(0, 0))
                .filter(sequence::assignNext)
                .limit(count)
                .toList();
    }
}
