package rpcbench.load.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.netty.ByteBufTransport;

class ThriftMessageScannerTest {
    @ParameterizedTest
    @EnumSource
    void theEndIsFoundWhereverAMessageIsCut(Encoding encoding) throws TException {
        ByteBuf message = message(encoding);
        int length = message.writerIndex();
        ThriftMessageScanner scanner = new ThriftMessageScanner(encoding);
        for (int arrived = 0; arrived < length; arrived++) {
            assertThat(scanner.messageLength(message.slice(0, arrived))).isEqualTo(-1);
        }
        assertThat(scanner.messageLength(message)).isEqualTo(length);
        assertThat(scanner.messageLength(Unpooled.copiedBuffer(message, message)))
                .isEqualTo(length);
    }

    @ParameterizedTest
    @EnumSource
    void whatHasBeenWalkedIsNotReadAgain(Encoding encoding) throws TException {
        ByteBuf message = message(encoding);
        int length = message.writerIndex();
        ThriftMessageScanner scanner = new ThriftMessageScanner(encoding);
        assertThat(scanner.messageLength(message.slice(0, length - 1))).isEqualTo(-1);

        assertThat(scanner.messageLength(message.setZero(0, length / 2))).isEqualTo(length);
    }

    /** A reply of type {@code map<string, list<struct {bool, i64}>>}. */
    private static ByteBuf message(Encoding encoding) throws TException {
        ByteBuf bytes = Unpooled.buffer();
        TProtocol out = ThriftCalls.protocol(encoding, new ByteBufTransport().over(bytes));
        out.writeMessageBegin(new TMessage("find", TMessageType.REPLY, 1));
        out.writeStructBegin(new TStruct());
        out.writeFieldBegin(new TField("", TType.MAP, (short) 0));
        out.writeMapBegin(new TMap(TType.STRING, TType.LIST, 4));
        for (int size = 0; size < 4; size++) {
            out.writeString("key " + size);
            out.writeListBegin(new TList(TType.STRUCT, size));
            for (int element = 0; element < size; element++) {
                out.writeStructBegin(new TStruct());
                out.writeFieldBegin(new TField("", TType.BOOL, (short) 1));
                out.writeBool(element == 0);
                out.writeFieldBegin(new TField("", TType.I64, (short) 300));
                out.writeI64(Long.MIN_VALUE);
                out.writeFieldStop();
                out.writeStructEnd();
            }
        }
        out.writeFieldStop();
        return bytes;
    }
}
