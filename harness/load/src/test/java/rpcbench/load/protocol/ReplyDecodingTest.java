package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Json;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** How the body of a reply becomes the fields that a check reads. */
class ReplyDecodingTest {
    private static final String REPLY =
            "{\"a\": [1, {\"b/c\": \"x\", \"d\": [true]}], \"0\": null, \"e\": {\"f\": 1.5}, \"code\": 7}";

    @ParameterizedTest
    @ValueSource(strings = {"", "/a", "/a/0", "/a/1/b~1c", "/a/1/d/0", "/a/2", "/0", "/e", "/e/f/g", "/code", "/none"})
    void aStreamGivesWhatTheWholeTreeGives(String typed) {
        JsonPointer pointer = JsonPointer.compile(typed);
        JsonNode selected = JsonSelection.read(
                Unpooled.copiedBuffer(REPLY, UTF_8), UTF_8, List.of(JsonPointer.compile("/e/f"), pointer));

        assertThat(selected.at(pointer)).isEqualTo(Json.MAPPER.readTree(REPLY).at(pointer));
        assertThat(selected.at("/e/f").asDouble()).isEqualTo(1.5);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{\"code\": 0, \"items\": [{\"a\": 1}",
                "{\"code\": 0} x",
                "{\"code\": 0, \"a\": [1 2]}",
                "<html>"
            })
    void aReplyThatIsDamagedAfterTheFieldIsNotJson(String body) {
        assertThat(JsonSelection.read(Unpooled.copiedBuffer(body, UTF_8), UTF_8, List.of(JsonPointer.compile("/code")))
                        .isMissingNode())
                .isTrue();
    }

    @Test
    void aReplyIsReadAgainIfOneByteOrThePointerHasChanged() {
        List<JsonPointer> code = List.of(JsonPointer.compile("/code"));
        ByteBuf reused = Unpooled.copiedBuffer(REPLY, UTF_8);
        JsonNode first = JsonSelection.read(reused, UTF_8, code);
        assertThat(JsonSelection.read(reused.copy(), UTF_8, code)).isSameAs(first);

        reused.setByte(REPLY.indexOf('7'), '8');

        assertThat(JsonSelection.read(reused, UTF_8, code).at("/code").asInt()).isEqualTo(8);
        assertThat(JsonSelection.read(reused, UTF_8, List.of(JsonPointer.compile("/e/f")))
                        .at("/e/f")
                        .asDouble())
                .isEqualTo(1.5);
    }

    @Test
    void aBodyIsReadInTheCharacterSetThatItDeclares() {
        HttpReplyParser parser = new HttpReplyParser();
        parser.expect(false, HttpBody.Kept.BODY);
        parser.advance(Unpooled.copiedBuffer(
                "HTTP/1.1 200 OK\r\ncontent-type: application/json; Charset=\"GBK\"\r\nContent-Length: 10\r\n\r\n{\"a\":\"\u738b\"}",
                Charset.forName("GBK")));
        HttpBody body = parser.reply();

        assertThat(JsonSelection.read(body.bytes(), body.charset(), List.of(JsonPointer.compile("/a")))
                        .at("/a")
                        .asString())
                .isEqualTo("\u738b");
    }

    @Test
    void anAbsentFieldIsCalledMissing() {
        assertThat(Expectation.parse("/kode=0").failure(Json.MAPPER.readTree(REPLY)::at))
                .contains("/kode is missing");
    }

    @Test
    void objectsThatAllReferToEachOtherAreShownOnceEach() {
        List<Map<String, Object>> people = Stream.<Map<String, Object>>generate(LinkedHashMap::new)
                .limit(30)
                .toList();
        List<String> tags = List.of("new");
        people.forEach(person -> {
            person.put("tags", tags);
            person.put("friends", people);
        });

        JsonNode json = ObjectJson.of(people.get(0));

        assertThat(json.at("/friends/29/tags/0").asString()).isEqualTo("new");
        assertThat(json.at("/friends/29/friends/$ref").asString()).isEqualTo("/friends");
    }
}
