package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.Json;
import rpcbench.load.protocol.ReplyOutcome;
import rpcbench.model.LoadResult;
import rpcbench.model.ReportedFailures;

/** Replies that are a success in their protocol, and say that they failed. */
class ReplyOutcomeTest extends Targeted {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'success': false, 'code': 2002, 'data': null} | /code=2002 failed",
                "{'code': 7, 'success': true} | /code=7",
                "{'is_success': false} | /is_success=false failed",
                "{'code': '000000', 'msg': ''} | /code=000000",
                "{'code': 200, 'data': []} | /code=200",
                "{'code': 1, 'data': {}} | /code=1",
                "{'code': 1, 'data': null} | /code=1 failed",
                "{'code': 9, 'msg': 'Success'} | /code=9",
                "{'errcode': 40001, 'id': 1} | /errcode=40001 failed",
                "{'status': {'statusCode': 'ERROR_STATUS'}, 'id': 1} | /status/statusCode=ERROR_STATUS failed",
                "{'status': 'error', 'message': 'no'} | /status=error failed",
                "{'code': 86, 'name': 'China'} | none",
                "{'status': 'PAID', 'message': 'thanks'} | none",
                "[{'code': 1}] | none"
            })
    void theUsualWrappersAreUnderstoodAndPlainDataIsLeftAlone(String reply, String outcome) {
        assertThat(ReplyOutcome.of(Json.MAPPER.readTree(reply.replace('\'', '"')))
                        .map(found -> found.pointer() + "=" + found.value() + (found.failed() ? " failed" : ""))
                        .orElse("none"))
                .isEqualTo(outcome);
    }

    @Test
    void withNoExpectationRepliesAreCountedByTheirCode() throws IOException {
        Files.writeString(
                folder.resolve("a.jsonl"),
                "{\"data\": [1], \"code\": 0}\n{\"code\": 2002, \"msg\": \"twice\"}\n{\"code\": 5, \"data\": \""
                        + "x".repeat(20_000) + "\"}");
        String target = echo() + "data: '@a.jsonl'";

        LoadResult result = load(target, 30);

        assertThat(result.ok()).isEqualTo(30);
        assertThat(result.detail().replies().outcomes()).containsOnlyKeys("0", "2002");
        assertThat(result.detail().replies().reported()).isEqualTo(new ReportedFailures("/code", 10, 0, 0));
        assertThat(load(target + ", expect: '/code!=1'", 3).detail().replies()).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<p>Hello, a=1</p> | contains Hello, a={{n}} | ''",
                "<p>Sorry</p> | contains Hello | the reply does not contain Hello",
                "<p>Sorry</p> | not contains Sorry | the reply contains Sorry",
                "{\"a\": \"xyz\"} | contains \"a\": \"x | ''",
                "{\"a\": \"xyz\", \"b\": \"q\"} | /a contains q | /a does not contain q"
            })
    void aPageOrAFieldMustContainAText(String body, String expect, String failure) throws IOException {
        LoadResult result = load(echo() + "vars: n=sequence:1, data: '" + body + "', expect: '" + expect + "'", 1);

        assertThat(String.join("", result.detail().examples().values()))
                .isEqualTo(failure.isEmpty() ? "" : failure + "; see the reply with --once");
    }

    private String echo() throws IOException {
        RecordingHttpServer server = new RecordingHttpServer(
                request -> RecordingHttpServer.reply("200\r\nContent-Type: application/json", request.body()));
        servers.add(server);
        return "url: '" + server.url() + "', ";
    }
}
