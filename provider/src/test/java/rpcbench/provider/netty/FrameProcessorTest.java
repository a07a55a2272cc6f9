package rpcbench.provider.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.protocol.TTupleProtocol;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rpcbench.idl.generated.Place;
import rpcbench.netty.ByteBufTransport;

class FrameProcessorTest {
    private final ByteBuf requests = Unpooled.buffer();
    private final ByteBuf replies = Unpooled.buffer();

    static Stream<TProtocolFactory> protocols() {
        return Stream.of(new TBinaryProtocol.Factory(), new TCompactProtocol.Factory(), new TTupleProtocol.Factory());
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void aHandlerCanKeepABinaryValueWhileLaterCallsAreRead(TProtocolFactory protocols) throws TException {
        List<ByteBuffer> kept = new ArrayList<>();
        FrameProcessor processor = new FrameProcessor((in, out) -> kept.add(in.readBinary()), protocols);
        List<byte[]> sent = Stream.of(1000, 999, 0, 200_000, 100_000, 998)
                .map(FrameProcessorTest::filledWithItsSize)
                .toList();
        for (byte[] value : sent) {
            writer(protocols).writeBinary(ByteBuffer.wrap(value));
            processor.process(requests, requests.readableBytes(), replies);
        }
        assertThat(kept).extracting(ByteBuffer::array).containsExactlyElementsOf(sent);
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void generatedCodeReadsEachFrameOfABuffer(TProtocolFactory protocols) throws TException {
        List<Place> sent = List.of(new Place("Z\u00fcrich", 7), new Place("Oslo", -300_000), new Place("", 0));
        List<Integer> lengths = new ArrayList<>();
        for (Place place : sent) {
            int start = requests.writerIndex();
            place.write(writer(protocols));
            lengths.add(requests.writerIndex() - start);
        }
        List<Place> read = new ArrayList<>();
        FrameProcessor processor = new FrameProcessor(
                (in, out) -> {
                    Place place = new Place();
                    place.read(in);
                    read.add(place);
                },
                protocols);
        for (int length : lengths) {
            processor.process(requests, length, replies);
        }
        assertThat(read).isEqualTo(sent);
    }

    @Test
    void aStringCannotReachPastItsFrameIntoAnEarlierCallsBytes() throws TException {
        TProtocolFactory protocols = new TBinaryProtocol.Factory();
        FrameProcessor processor = new FrameProcessor((in, out) -> in.readString(), protocols);
        writer(protocols).writeString("an earlier call");
        processor.process(requests, requests.readableBytes(), replies);
        writer(protocols).writeString("a later call");

        assertThatThrownBy(() -> processor.process(requests, requests.readableBytes() - 1, replies))
                .isInstanceOf(TTransportException.class)
                .hasMessageContaining("past the end of its frame");
    }

    private TProtocol writer(TProtocolFactory protocols) {
        return protocols.getProtocol(new ByteBufTransport().over(requests));
    }

    private static byte[] filledWithItsSize(int size) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) size);
        return bytes;
    }
}
