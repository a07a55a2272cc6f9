package rpcbench.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.example.generated.Currency;
import rpcbench.example.generated.Order;
import rpcbench.example.generated.Payment;
import rpcbench.example.generated.Price;
import rpcbench.example.generated.Shop;
import rpcbench.netty.ByteBufTransport;
import rpcbench.wire.ThriftWire;
import tools.jackson.databind.JsonNode;

class IdlTest {
    private static final Path SHOP = Path.of("../../example/src/main/thrift/shop.thrift");
    private static final Idl.Source DISK = new Idl.Source() {
        @Override
        public boolean exists(Path file) {
            return Files.exists(file);
        }

        @Override
        public String text(Path file) {
            try {
                return Files.readString(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };
    private static final Idl IDL = new Idl(SHOP, List.of(), DISK);

    /** The same order as the generated class holds it, and as a user would write it. */
    record Both(Order order, Map<String, Object> json) {}

    @Property(tries = 300, seed = "7")
    void generatedStubsReadBackTheSameValuesInBothProtocols(@ForAll("orders") Both both, @ForAll Encoding encoding)
            throws TException {
        ThriftMethod place = IDL.method("Shop.place");
        JsonNode json = Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(Map.of("order", both.json())));
        Shop.place_args read = new Shop.place_args();
        read.read(encoded(place.arguments(), json, encoding));
        assertThat(read.order).isEqualTo(both.order());

        TProtocol written = buffer(encoding);
        read.write(written);
        Shop.place_args again = new Shop.place_args();
        again.read(encoded(place.arguments(), ThriftToJson.read(place.arguments(), written), encoding));
        assertThat(again.order).isEqualTo(both.order());
    }

    @Provide
    Arbitrary<Both> orders() {
        Arbitrary<Both> plain = Combinators.combine(
                        Arbitraries.longs().tuple2().map(bits -> new UUID(bits.get1(), bits.get2())),
                        Arbitraries.maps(Arbitraries.longs(), Arbitraries.shorts())
                                .ofMaxSize(20),
                        Arbitraries.strings().withCharRange('\0', '\ud7ff').ofMaxLength(200),
                        Arbitraries.of(Currency.class).set(),
                        Arbitraries.bytes().array(byte[].class).ofMaxSize(50),
                        Arbitraries.of(true, false).optional(),
                        Arbitraries.bytes(),
                        Arbitraries.doubles().ofScale(9))
                .as(IdlTest::order);
        return Combinators.combine(plain, plain.list().ofMaxSize(2)).as((whole, parts) -> {
            Map<String, Object> json = new HashMap<>(whole.json());
            json.put("parts", parts.stream().map(Both::json).toList());
            return new Both(
                    whole.order()
                            .deepCopy()
                            .setParts(parts.stream().map(Both::order).toList()),
                    json);
        });
    }

    private static Both order(
            UUID id,
            Map<Long, Short> quantities,
            String text,
            Set<Currency> accepted,
            byte[] signature,
            Optional<Boolean> gift,
            byte priority,
            double discount) {
        Price price = new Price(id.getLeastSignificantBits(), Currency.EUR);
        Map<String, Object> priceJson = Map.of("amount", String.valueOf(price.amount));
        Order order = new Order()
                .setId(id)
                .setQuantities(quantities)
                .setPayment(priority < 0 ? Payment.card(text) : Payment.voucher(price))
                .setAccepted(accepted)
                .setSignature(signature)
                .setPriority(priority)
                .setDiscount(discount)
                .setLabels(Map.of(price, text))
                .setStore(7);
        Map<String, Object> json = new HashMap<>(Map.of(
                "id",
                id,
                "quantities",
                quantities,
                "payment",
                priority < 0 ? Map.of("card", text) : Map.of("voucher", priceJson),
                "accepted",
                accepted,
                "signature",
                signature,
                "priority",
                priority,
                "discount",
                discount,
                "labels",
                List.of(List.of(priceJson, text))));
        gift.ifPresent(given -> json.put("gift", order.setGift(given).gift));
        return new Both(order, json);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{\"ordr\": {}} | at /ordr: field \"ordr\" is unknown; did you mean \"order\"?",
                "{\"order\": {\"priority\": 128}} | at /order/priority: expected a number that fits an i8",
                "{\"order\": {\"priority\": 1.5}} | at /order/priority: expected a whole number",
                "{\"order\": {\"accepted\": [\"EUR\", \"GBP\"]}} | at /order/accepted/1: expected one of EUR, USD, JPY",
                "{\"order\": {\"accepted\": [1, 1]}} | at /order/accepted: expected a set",
                "{\"order\": {\"payment\": {}}} | at /order/payment: Payment is a union",
                "{\"order\": {\"parts\": [{\"payment\": {\"voucher\": {}}}]}} | at /order/parts/0/payment/voucher/amount: this field is required",
                "{\"order\": {\"quantities\": {\"x\": 1}}} | at /order/quantities/x: expected a whole number",
                "{\"order\": {\"id\": \"1-2\"}} | at /order/id: expected a uuid",
                "{\"order\": {\"signature\": \"not base64\"}} | at /order/signature: expected binary data",
                "{\"order\": {\"priority\": 128.0}} | at /order/priority: expected a number that fits an i8",
                "[] | expected an object"
            })
    void jsonThatDoesNotFitIsRefusedWithItsPath(String json, String message) {
        assertThatThrownBy(() -> encoded(IDL.method("place").arguments(), Json.MAPPER.readTree(json), Encoding.BINARY))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void methodsAreInheritedAndMayBeVoidOrOneway() {
        assertThat(IDL.method("Shop.ping").isVoid()).isTrue();
        assertThat(IDL.method("track").oneway()).isTrue();
        assertThat(IDL.method("Shop.find").result().fields().get())
                .extracting(Type.Field::name)
                .containsExactly("success", "missing");
        assertThatThrownBy(() -> IDL.method("Shop.fnd")).hasMessageContaining("did you mean \"Shop.find\"");
    }

    @Test
    void olderAndRarerSyntaxGivesTheDefaultsThatItStates() throws TException {
        ThriftMethod method = parse("""
                # A name that later became a type.
                namespace * any (a = "b") cpp_include "<map>"
                typedef string (cpp.type = 'x') uuid;
                enum E { A = -1; B (note = ""), }
                struct P { 1: i32 x; 2: list<E> es; 3: optional list<string> list, 4: map<i8, i8> map }
                const map<E, P> TABLE = {E.B: {"x": 0x10, "es": [E.A; 0]}}
                const i32 TEN = +010
                service S { async void call(uuid uuid = 'a\\'b\\n', byte b = TEN, 1: map<E, P> & table = TABLE, 2: double d = 1e3, 3: bool on = 1, 4: binary raw = "hi", 5: set<i16> none = {}) (a) }
                """).method("call");
        assertThat(method.arguments().fields().get())
                .extracting(field -> (int) field.id())
                .containsExactly(-1, -2, 1, 2, 3, 4, 5);
        assertThat(ThriftToJson.read(
                        method.arguments(),
                        encoded(method.arguments(), Json.MAPPER.createObjectNode(), Encoding.COMPACT)))
                .isEqualTo(Json.MAPPER.readTree("""
                {"uuid": "a'b\\n", "b": 10, "table": {"B": {"x": 16, "es": ["A", "B"]}}, "d": 1000.0, "on": true, "raw": "aGk=", "none": []}"""));
    }

    @Test
    void aNegativeFieldIdIsKeptAndUnnumberedFieldsFollowIt() {
        assertThat(parse("service S { void m(i32 a, -5: i32 b, i32 c, 2: i32 d) }")
                        .method("m")
                        .arguments()
                        .fields()
                        .get())
                .extracting(field -> (int) field.id())
                .containsExactly(-1, -5, -6, 2);
    }

    @Test
    void aFieldMayBeNamedLikeAKeywordAndAConstantLikeAStruct() {
        List<Type.Field> fields = parse("""
                struct Page { 1: i32 size }
                const Page Page = {"size": 20}
                service S { void m(1: string namespace, 2: required string service 3: Page optional = Page) }
                """).method("m").arguments().fields().get();

        assertThat(fields).extracting(Type.Field::name).containsExactly("namespace", "service", "optional");
        assertThat(fields.get(2).fallback()).hasToString("{\"size\":20}");
    }

    @Test
    void twoIncludedFilesMayHaveTheSameBaseName(@TempDir Path folder) throws IOException {
        for (String team : List.of("users", "orders")) {
            Files.writeString(
                    Files.createDirectory(folder.resolve(team)).resolve("types.thrift"), "struct " + team + " {}");
        }
        Path root = Files.writeString(folder.resolve("a.thrift"), """
                include "users/types.thrift"
                include "orders/types.thrift"
                service S { void m(1: types.users a, 2: types.orders b) }
                """);

        assertThat(new Idl(root, List.of(), DISK)
                        .method("m")
                        .arguments()
                        .fields()
                        .get())
                .extracting(field -> ((Type.Struct) field.type()).name())
                .containsExactly("users", "orders");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "service S { void m(-40000: i32 a) } | too large",
                "service S { void m(1: Nothing a) } | a.thrift:1: type Nothing is not defined",
                "typedef A B typedef B A service S { void m(1: A a) } | refers to itself",
                "service S extends S { void m() } | refers to itself",
                "service S { void m(1: i32 a, 1: i32 b) } | used twice",
                "include 'gone.thrift' | name its folder with --include",
                "service S { void m( } | a.thrift:1: this is not Thrift IDL",
                "struct S {} | defines no service"
            })
    void aFaultyIdlIsRefusedWithItsPlace(String text, String message) {
        assertThatThrownBy(() -> parse(text).method("m"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Property(tries = 1500, seed = "7")
    void aMangledIdlEitherWorksOrIsRefusedCleanly(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> words = new ArrayList<>(List.of((DISK.text(SHOP.resolveSibling("money.thrift"))
                        + DISK.text(SHOP).replace("money.", "").replace("include \"thrift\"", ""))
                .split("\\b")));
        List<String> noise = List.of(
                "",
                "\"",
                "'\\u",
                "\"\\u\"",
                "/*",
                "<",
                "{",
                "= [",
                "= {1: 2}",
                "99999999999999999999",
                "-0x",
                "\0",
                "Order",
                "= Order.x",
                "include \"\0\"");
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            words.set(
                    random.nextInt(words.size()),
                    random.nextBoolean()
                            ? words.get(random.nextInt(words.size()))
                            : noise.get(random.nextInt(noise.size())));
        }
        Throwable thrown = Assertions.catchThrowable(() -> encoded(
                parse(String.join("", words)).method("Shop.place").arguments(),
                Json.MAPPER.readTree("{\"order\": {}}"),
                Encoding.COMPACT));
        assertThat(Optional.ofNullable(thrown).stream())
                .allSatisfy(error -> assertThat(error).isInstanceOf(BadInputException.class));
    }

    private static Idl parse(String text) {
        return new Idl(Path.of("a.thrift"), List.of(), new Idl.Source() {
            @Override
            public boolean exists(Path file) {
                return false;
            }

            @Override
            public String text(Path file) {
                return text;
            }
        });
    }

    private static TProtocol encoded(Type type, JsonNode json, Encoding encoding) throws TException {
        TProtocol protocol = buffer(encoding);
        JsonToThrift.write(type, json, protocol);
        return protocol;
    }

    private static TProtocol buffer(Encoding encoding) {
        return ThriftWire.protocols(encoding).getProtocol(new ByteBufTransport().over(Unpooled.buffer()));
    }
}
