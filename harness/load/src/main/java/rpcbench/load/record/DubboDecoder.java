package rpcbench.load.record;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.dubbo.common.utils.ReflectUtils;
import rpcbench.load.protocol.DubboFrame;
import rpcbench.load.protocol.ObjectJson;
import rpcbench.model.service.Target;
import tools.jackson.databind.JsonNode;

/** Calls in Dubbo's own protocol. */
public final class DubboDecoder extends MessageDecoder {
    private final RecordedApi api;

    public DubboDecoder(CallQueue queue, RecordedApi api) {
        super(queue);
        this.api = api;
    }

    @Override
    int messageLength(ByteBuf in, boolean fromClient) {
        int length = DubboFrame.completeBody(in);
        return length < 0 ? -1 : DubboFrame.HEADER_BYTES + length;
    }

    @Override
    void request(byte[] message) {
        DubboFrame frame = new DubboFrame(message);
        if (frame.isCall()) {
            called(
                    frame.wantsReply() ? OptionalLong.of(frame.id()) : OptionalLong.empty(),
                    message.length,
                    () -> call(frame));
        }
    }

    @Override
    void reply(byte[] message) {
        DubboFrame frame = new DubboFrame(message);
        if (frame.isReply()) {
            answered(frame.id(), message.length, call -> answered(call, frame));
        }
    }

    private Target call(DubboFrame frame) {
        try {
            DubboValues values = DubboValues.of(frame);
            values.text();
            String path = values.text();
            String version = values.text();
            String method = values.text();
            List<String> types = ReflectUtils.DESC_PATTERN
                    .matcher(values.text())
                    .results()
                    .map(type -> ReflectUtils.desc2name(type.group()))
                    .toList();
            String service = path.substring(path.lastIndexOf('/') + 1);
            JsonNode arguments = api.arguments(DubboCalls.signature(service, method, types), values);
            Map<String, String> attachments = new HashMap<>(Map.of("version", version));
            if (values.plain() instanceof Map<?, ?> sent) {
                sent.forEach((name, value) -> attachments.put(String.valueOf(name), String.valueOf(value)));
            }
            api.saw(values.serialization());
            return DubboCalls.of(service, method, types, arguments, attachments);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A reply starts with a number that says what follows. */
    private static Target answered(Target call, DubboFrame frame) {
        try {
            DubboValues values = DubboValues.of(frame);
            return frame.isOk() && values.plain() instanceof Number kind && kind.intValue() % 3 == 1
                    ? Outcomes.noted(call, ObjectJson.of(values.plain()))
                    : call;
        } catch (IOException e) {
            return call;
        }
    }
}
