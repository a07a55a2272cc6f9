package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.BadInputException;

class CurlCommandTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "curl 'https://a.test/o?x=1' \\\n  -H 'content-type: application/json' \\\n  -b 'id=7; b=2' \\\n  --data-raw $'{\"n\":\"O\\'Neil \\u0021\"}'",
                "curl --location --request POST 'https://a.test/o?x=1' \\\r\n--header 'content-type: application/json' \\\r\n--header 'Cookie: id=7; b=2' \\\r\n--data '{\"n\":\"O'\\''Neil !\"}'\r\n",
                "curl ^\"https://a.test/o?x=1^\" ^\n  -H ^\"content-type: application/json^\" ^\n  -b ^\"id=7; b=2^\" ^\n  --data-raw ^\"^{^\\^\"n^\\^\":^\\^\"O'Neil ^!^\\^\"^}^\"",
                "curl \"https://a.test/o?x=1\" -H \"content-type: application/json\" -b \"id=7; b=2\" -d \"{\"\"n\"\":\"\"O'Neil !\"\"}\"",
                "\ufeff# checkout\ncurl -sSXPOST --url https://a.test/o?x=1 -H \"content-type: application/json\" -bid=7 -b b=2 -d \"{\\\"n\\\":\\\"O'Neil !\\\"}\";"
            })
    void browsersAndPostmanSaveTheSameRequestInManyWays(String saved) {
        Target target = read(saved);

        assertThat(target.get(TargetKey.URL)).isEqualTo("https://a.test/o?x=1");
        assertThat(target.all(TargetKey.HEADERS))
                .containsExactly("content-type: application/json", "Cookie: id=7; b=2");
        assertThat(target.get(TargetKey.DATA)).isEqualTo("{\"n\":\"O'Neil !\"}");
    }

    @Test
    void getPutsEncodedDataInTheQueryAndAUserBecomesAHeader() {
        Target target = read("curl -G http://me:p%40ss@a.test/s --data-urlencode 'q=a b&\u00e9' -d n=1");

        assertThat(target.get(TargetKey.URL)).isEqualTo("http://a.test/s?q=a+b%26%C3%A9&n=1");
        assertThat(target.all(TargetKey.HEADERS)).containsExactly("Authorization: Basic bWU6cEBzcw==");
        assertThat(target.label()).isEqualTo("http://a.test/s?q=REDACTED&n=REDACTED");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '~',
            value = {
                "curl a.test -F 'f=x;encoder=base64' # encoder= is not supported",
                "curl a.test --proxy p # \"--proxy\" is not supported",
                "curl a.test -d @secrets # starts with @",
                "curl 'a.test/{a,b}' # add --globoff",
                "curl 'a.test/[1-5]' # add --globoff",
                "curl a.test -d $'a\\x00b' # zero byte",
                "curl a.test -b jar.txt # --cookie with a file",
                "curl a.test -H \"T: $(id)\" # never run",
                "curl a.test -H T:`id` # never run",
                "curl a.test | sh # never run",
                "curl a.test; curl b.test # never run",
                "curl a.test b.test # more than one URL",
                "curl 'a.test # not closed",
                "wget a.test # not a curl command"
            })
    void whatWouldChangeTheRequestIsRefusedByName(String saved, String message) {
        assertThatThrownBy(() -> read(saved))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("saved: ")
                .hasMessageContaining(message);
    }

    @Test
    void aOneLineCommandForCmdIsRecognisedByItsEscapedQuotes() {
        assertThat(read("curl \"http://a.test/\" -d \"^{^\\^\"a^\\^\":^\\^\"b c^\\^\"^}\"")
                        .get(TargetKey.DATA))
                .isEqualTo("{\"a\":\"b c\"}");
    }

    private static Target read(String saved) {
        return new Target(Map.of(TargetKey.CURL, List.of("saved")), List.of())
                .expanded(TargetFiles.of(Map.of("saved", saved.getBytes(UTF_8))));
    }
}
