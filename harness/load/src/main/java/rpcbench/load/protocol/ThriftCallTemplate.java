package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.load.variables.JsonTemplate;
import rpcbench.load.variables.Template;
import rpcbench.load.variables.Values;
import rpcbench.netty.ByteBufTransport;
import rpcbench.schema.ThriftTemplate;
import tools.jackson.databind.JsonNode;

/** A Thrift call whose fixed parts are encoded once, so that a request encodes only its variables. Any thread may fill it. */
public final class ThriftCallTemplate {
    /** Room for a length, a number or a uuid. */
    private static final int MAX_SCALAR_BYTES = 16;

    private static final int MAX_BYTES_A_CHARACTER = 3;

    private final ThriftCalls.Encoded sample;
    private final Encoding encoding;
    private final boolean framed;
    private final List<Template> texts = new ArrayList<>();
    private final List<ThriftTemplate.Gap> gaps;
    private final byte[] fixed;

    private ThriftCallTemplate(ThriftCalls.Encoded sample, JsonTemplate arguments, Encoding encoding, boolean framed)
            throws TException {
        this.sample = sample;
        this.encoding = encoding;
        this.framed = framed;
        JsonNode withGaps = arguments.with(text -> {
            texts.add(text);
            return ThriftTemplate.gap(texts.size() - 1);
        });
        ByteBuf buffer = Unpooled.buffer().writeBytes(sample.header());
        gaps = ThriftTemplate.write(sample.method().arguments(), withGaps, protocol(buffer), buffer::writerIndex)
                .orElse(List.of());
        fixed = ByteBufUtil.getBytes(buffer);
    }

    /**
     * Absent if a variable is a key or a boolean; such a call has to be encoded whole.
     *
     * @param sample the call with any values that fit
     */
    public static Optional<ThriftCallTemplate> of(
            ThriftCalls.Encoded sample, JsonTemplate arguments, Encoding encoding, boolean framed) {
        try {
            return arguments.keysVary()
                    ? Optional.empty()
                    : Optional.of(new ThriftCallTemplate(sample, arguments, encoding, framed))
                            .filter(template -> !template.gaps.isEmpty());
        } catch (TException e) {
            throw cannotEncode(e);
        }
    }

    public ThriftCalls.Encoded fill(Values values) {
        String[] filled = new String[texts.size()];
        int most = fixed.length;
        for (int i = 0; i < filled.length; i++) {
            filled[i] = texts.get(i).fill(values);
            most += MAX_SCALAR_BYTES + MAX_BYTES_A_CHARACTER * filled[i].length();
        }
        ByteBuf buffer = Unpooled.wrappedBuffer(new byte[most]).clear();
        TProtocol out = protocol(buffer);
        int copied = 0;
        try {
            for (ThriftTemplate.Gap gap : gaps) {
                buffer.writeBytes(fixed, copied, gap.offset() - copied);
                gap.write(filled[gap.index()], texts.get(gap.index()).toString(), out);
                copied = gap.offset();
            }
        } catch (TException e) {
            throw cannotEncode(e);
        }
        buffer.writeBytes(fixed, copied, fixed.length - copied);
        if (framed) {
            buffer.setInt(0, buffer.writerIndex() - Integer.BYTES);
        }
        return new ThriftCalls.Encoded(sample, Arrays.copyOf(buffer.array(), buffer.writerIndex()));
    }

    private TProtocol protocol(ByteBuf buffer) {
        return ThriftCalls.protocol(encoding, new ByteBufTransport().over(buffer));
    }

    private static BadInputException cannotEncode(TException e) {
        return new BadInputException("the data cannot be encoded: " + FailureKind.describe(e));
    }
}
