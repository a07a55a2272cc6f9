package rpcbench.wire;

import java.util.ArrayList;
import java.util.List;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TProtocol;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Payloads;
import rpcbench.core.settings.Choices.Shape;
import rpcbench.idl.EchoService;
import rpcbench.idl.generated.Bench;
import rpcbench.idl.generated.Item;
import rpcbench.idl.generated.Place;

/** What one echo carries, and how each library is asked to echo it. */
public sealed interface Payload {
    /** The argument, which a correct reply equals. */
    Object value();

    /** The type that the method declares for it. */
    Class<?> type();

    String method();

    TSerializable arguments();

    TSerializable result();

    /** The value in the body of a reply, if it holds one. */
    @Nullable
    Object readResult(TProtocol in) throws TException;

    Object sendTo(Bench.Iface client) throws TException;

    Object sendTo(EchoService service);

    /** Payloads of one shape and size differ only in the bytes of their stamps. */
    static Payload of(Shape shape, int bytes, long stamp) {
        return shape == Shape.STRING ? new Text(Payloads.of(bytes, stamp)) : Items.of(bytes, stamp);
    }

    /** One long string. */
    record Text(@Override String value) implements Payload {
        @Override
        public Class<?> type() {
            return String.class;
        }

        @Override
        public String method() {
            return ThriftWire.METHOD;
        }

        @Override
        public TSerializable arguments() {
            return new Bench.echo_args(value);
        }

        @Override
        public TSerializable result() {
            return new Bench.echo_result(value);
        }

        @Override
        public @Nullable Object readResult(TProtocol in) throws TException {
            Bench.echo_result result = new Bench.echo_result();
            result.read(in);
            return result.getSuccess();
        }

        @Override
        public Object sendTo(Bench.Iface client) throws TException {
            return client.echo(value);
        }

        @Override
        public Object sendTo(EchoService service) {
            return service.echo(value);
        }
    }

    /** A list of nested structs. */
    record Items(@Override List<Item> value) implements Payload {
        /** What one item takes in Thrift's binary protocol. */
        private static final int ITEM_BYTES = 128;

        static Items of(int bytes, long stamp) {
            List<Item> items = new ArrayList<>();
            for (int i = 0; i < Math.max(1, bytes / ITEM_BYTES); i++) {
                items.add(new Item(
                        Payloads.of(16, i == 0 ? stamp : i),
                        1_000_000_000L + i,
                        0.99 + i,
                        i % 3 > 0,
                        new Place("city-" + (10_000 + i % 977), 1 + i % 500),
                        new ArrayList<>(List.of(
                                "colour-" + (1000 + i % 7), "size-" + (100 + i % 5), "season" + (10 + i % 4)))));
            }
            return new Items(items);
        }

        @Override
        public Class<?> type() {
            return List.class;
        }

        @Override
        public String method() {
            return "echoItems";
        }

        @Override
        public TSerializable arguments() {
            return new Bench.echoItems_args(value);
        }

        @Override
        public TSerializable result() {
            return new Bench.echoItems_result(value);
        }

        @Override
        public @Nullable Object readResult(TProtocol in) throws TException {
            Bench.echoItems_result result = new Bench.echoItems_result();
            result.read(in);
            return result.getSuccess();
        }

        @Override
        public Object sendTo(Bench.Iface client) throws TException {
            return client.echoItems(value);
        }

        @Override
        public Object sendTo(EchoService service) {
            return service.echoItems(value);
        }
    }
}
