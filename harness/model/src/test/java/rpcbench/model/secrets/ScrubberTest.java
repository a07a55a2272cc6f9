package rpcbench.model.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Json;

class ScrubberTest {
    private static final String PASSWORD = "Xk3@p9 Qz:7\"Lm&2wE";

    private final Scrubber scrubber = new Scrubber();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--password=% --threads 1",
                "--db-password % --threads 1",
                "-Dspring.datasource.password=% -Xmx1g",
                "-Djavax.net.ssl.keyStorePassword='%'",
                "PGPASSWORD=% psql",
                "STRIPE_KEY=\"%\"",
                "opts=-Dapi.key=%",
                "${DB_PASSWORD:-%}",
                "jdbc:mysql://db:3306/shop?user=me&password=%&ssl=true",
                "jdbc:sqlserver://db;PWD=%;encrypt=true",
                "jdbc:oracle:thin:scott/%@db:1521",
                "postgres://me:%@db/shop",
                "redis://:%@cache:6379",
                "me:%@tcp(db:3306)/shop",
                "curl -u me:% http://a.test",
                "{\"user\": \"me\", \"accessToken\": \"%\"}",
                "{\\\"client_secret\\\":\\\"%\\\"}",
                "Login{user=me, password=%}",
                "<password>%</password>",
                "  password: %",
                "env: {DB_PASSWORD: '%'}",
                "GET / | Authorization: Bearer % | Host: a"
            })
    void aNamedValueIsRemovedHoweverShortItIs(String form) {
        Stream.of("1", "word", "p4$$,w0rd!")
                .forEach(value ->
                        assertThat(scrubber.scrub(form.replace("%", value))).isEqualTo(form.replace("%", "REDACTED")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--max-tokens 100 --max-token 5 -Dkey.count=3 --token-bucket 20 -Dtoken.refill=5s",
                "--password-file f --token-url http://a.test --key client.pem --cache-key user1",
                "--no-auth app.jar --password --verbose --auth=true",
                "--password=$DB_PW --token \"${TOKEN}\" --secret $(cat f) --password={{pw}}",
                "--capture token=/data/token --var token=env:TOKEN",
                "PASS: 12% faster",
                "invalid token: expired",
                "{\"key\": \"user1\", \"token\": {\"ttl\": 5}, \"password\": null}",
                "http://a.test:8080/x@y ssh://git@a.test PWD=/tmp/tmp.X8a",
                "-H 'Authorization: '\"${RPCBENCH_AUTHORIZATION}\" '{\"pin\":\"'\"${RPCBENCH_PIN}\"'\"}'"
            })
    void whatOnlyLooksLikeACredentialStays(String text) {
        assertThat(scrubber.scrub(text)).isEqualTo(text);
    }

    @Test
    void aKnownValueIsRemovedInEveryEncoding() {
        scrubber.learn("DB_PASSWORD", PASSWORD);
        String inUrl = URLEncoder.encode(PASSWORD, UTF_8);
        String inJson = Json.MAPPER.writeValueAsString(PASSWORD).replaceAll("^\"|\"$", "");

        Stream.of(
                        PASSWORD,
                        inUrl,
                        inUrl.replace("+", "%20"),
                        URLEncoder.encode(inUrl.replace("+", "%20"), UTF_8),
                        inJson,
                        PASSWORD.replace("&", "&amp;").replace("\"", "&#34;"),
                        base64(PASSWORD))
                .forEach(spelling ->
                        assertThat(scrubber.scrub("got " + spelling + " here")).isEqualTo("got REDACTED here"));
        Stream.of("a:", "me:", "you:")
                .forEach(user ->
                        assertThat(scrubber.scrub(base64(user + PASSWORD))).matches(".{0,8}REDACTED.{0,4}"));
        assertThat(scrubber.scrub("\"" + PASSWORD.substring(0, 12) + "...\"")).isEqualTo("\"REDACTED...\"");
    }

    @Test
    void thePasswordOfABasicHeaderIsKnownInPlainTextToo() {
        scrubber.learn("Authorization", "Basic " + base64("me:hunter22"));
        assertThat(scrubber.scrub("me tried hunter22")).isEqualTo("me tried REDACTED");
    }

    @Test
    void aPasswordThatIsAFigureOrAWordChangesNoReportButLeavesALog() {
        Stream.of("123456", "0.9512", "provider", "thread-pool", "1").forEach(each -> scrubber.learn("password", each));
        String json =
                "{\"ok\":123456,\"share\":0.9512,\"role\":\"provider\",\"server\":\"thread-pool\",\"fork\":\"1\"}";

        assertThat(scrubber.scrubFile(json)).isEqualTo(json);
        assertThat(scrubber.scrubFile("thread-pool,123456,0.9512")).isEqualTo("thread-pool,123456,0.9512");
        assertThat(scrubber.scrubLog("try 1 with 123456 at 91234567")).isEqualTo("try 1 with REDACTED at 91234567");
    }

    @Test
    void jsonStaysJsonAndAPagesScriptStaysAsItIs() {
        scrubber.learn("token", PASSWORD);
        String json = Json.MAPPER.writeValueAsString(new String[] {"a " + PASSWORD, "-Dpassword=1"});

        assertThat(scrubber.scrubFile(json)).isEqualTo("[\"a REDACTED\",\"-Dpassword=REDACTED\"]");
        assertThat(scrubber.scrubFile("<script>token=next()</script>")).isEqualTo("<script>token=next()</script>");
    }

    @Test
    void anyCellOfALargeTableLeavesALog() {
        scrubber.learnTable("users.csv", () -> IntStream.range(0, 50_000).mapToObj(row -> "user" + row + "@a.test"));

        assertThat(scrubber.scrubLog("user49999@a.test, /q?u=user7%40a.test, user50000@a.test"))
                .isEqualTo("REDACTED, /q?u=REDACTED, user50000@a.test");
    }

    @Test
    void aSecretThatIsPrintedInPartsIsRemoved() {
        scrubber.learn("token", "hunter22");
        ByteArrayOutputStream terminal = new ByteArrayOutputStream();
        PrintStream out =
                new PrintStream(new ScrubbedLines(new PrintStream(terminal, true, UTF_8), scrubber), true, UTF_8);

        out.print("\u8ba2\u5355 hun");
        out.print("ter22\n");
        assertThat(terminal.toString(UTF_8)).isEqualTo("\u8ba2\u5355 REDACTED\n");
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
