package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import rpcbench.load.variables.Escape;
import rpcbench.load.variables.Template;
import rpcbench.load.variables.Values;
import rpcbench.load.variables.Variables;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** Puts Thrift's SASL negotiation before any call. After it, messages are framed as usual. */
public final class ThriftSasl {
    public static final String PLAIN = "PLAIN";

    // Each message of the negotiation starts with one of these, and then its length.
    private static final int START = 1;
    private static final int OK = 2;
    private static final int BAD = 3;
    private static final int ERROR = 4;
    private static final int COMPLETE = 5;
    private static final int HEADER_BYTES = 5;
    private static final int MAX_MESSAGE_BYTES = 64 << 10;

    private final String mechanism;
    private final String response;

    /** @param response the client's first and only one */
    public ThriftSasl(String mechanism, String response) {
        this.mechanism = mechanism;
        this.response = response;
    }

    /** Absent if the target has no {@code sasl}. HiveServer2 wants some password even where it checks none. */
    public static @Nullable ThriftSasl of(Target target, Variables variables) {
        String typed = target.find(TargetKey.SASL).orElse(null);
        if (typed == null) {
            return null;
        } else if (target.find(TargetKey.TRANSPORT)
                .filter(transport -> !Words.normalize(transport).equals("framed"))
                .isPresent()) {
            throw new BadInputException("sasl frames its messages itself; leave out transport");
        }
        List<String> parts = Arrays.stream(typed.split(":", 2))
                .map(part -> Template.of(part, variables, Escape.NONE).fill(Values.of(0)))
                .toList();
        if (parts.get(0).isEmpty()) {
            throw new BadInputException("sasl takes USER:PASSWORD");
        }
        return new ThriftSasl(
                PLAIN,
                "\0" + parts.get(0) + "\0" + (parts.size() < 2 || parts.get(1).isEmpty() ? "anonymous" : parts.get(1)));
    }

    /** Whether these first bytes from a server are a refusal in this negotiation. */
    public static boolean isRefusal(ByteBuf reply) {
        int at = reply.readerIndex();
        return reply.isReadable()
                && (reply.getByte(at) == BAD || reply.getByte(at) == ERROR)
                && (reply.readableBytes() < 3 || reply.getShort(at + 1) == 0);
    }

    public ProtocolAdapter under(ProtocolAdapter inner) {
        return new ProtocolAdapter() {
            @Override
            public Session attach(Channel channel, ReplyListener replies) {
                channel.pipeline().addLast(new Negotiation());
                return inner.attach(channel, replies);
            }

            @Override
            public boolean tagsReplies() {
                return inner.tagsReplies();
            }
        };
    }

    /** The connection counts as open only when the server has accepted the login. */
    private final class Negotiation extends ByteToMessageDecoder {
        @Override
        public void channelActive(ChannelHandlerContext context) {
            ByteBuf out = context.alloc().buffer();
            out.writeByte(START).writeInt(mechanism.length()).writeCharSequence(mechanism, UTF_8);
            out.writeByte(mechanism.equals(PLAIN) ? COMPLETE : OK)
                    .writeInt(ByteBufUtil.utf8Bytes(response))
                    .writeCharSequence(response, UTF_8);
            var unused = context.writeAndFlush(out, context.voidPromise());
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
            if (in.readableBytes() < HEADER_BYTES) {
                return;
            }
            int status = in.getByte(in.readerIndex());
            int length = in.getInt(in.readerIndex() + 1);
            if (status < OK || status > COMPLETE || length < 0 || length > MAX_MESSAGE_BYTES) {
                in.skipBytes(in.readableBytes());
                throw new BrokenReply(FailureKind.BAD_REPLY, "the reply is not part of a SASL negotiation");
            } else if (in.readableBytes() >= HEADER_BYTES + length) {
                String message = in.skipBytes(HEADER_BYTES)
                        .readCharSequence(length, UTF_8)
                        .toString();
                if (status != COMPLETE) {
                    throw new BrokenReply(
                            FailureKind.REJECTED,
                            "SASL " + mechanism + " was refused: "
                                    + (status == OK ? "the server asks for more" : message));
                }
                context.fireChannelActive();
                context.pipeline().remove(this);
            }
        }
    }
}
