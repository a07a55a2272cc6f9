package rpcbench.load.methods;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.core.BadInputException;
import rpcbench.load.service.ProtoFiles;
import rpcbench.model.service.TargetKey;

/** The methods of protobuf services. */
final class GrpcMethods {
    private final SampleBudget budget = new SampleBudget();

    private GrpcMethods() {}

    static List<ServiceMethod> of(ProtoFiles files) {
        return files.methods().entrySet().stream()
                .map(each -> describe(each.getKey(), each.getValue(), files))
                .toList();
    }

    private static ServiceMethod describe(String name, MethodDescriptor method, ProtoFiles files) {
        return new ServiceMethod(
                name,
                "(%s%s): %s%s"
                        .formatted(
                                method.isClientStreaming() ? "stream " : "",
                                        method.getInputType().getName(),
                                method.isServerStreaming() ? "stream " : "",
                                        method.getOutputType().getName()),
                () -> {
                    if (method.isClientStreaming() || method.isServerStreaming()) {
                        throw new BadInputException(name + " streams, and only unary calls are supported");
                    }
                    files.requireTypesOf(method);
                    return Map.of(
                            TargetKey.METHOD,
                            List.of(name),
                            TargetKey.DATA,
                            List.of(json(new GrpcMethods().message(method.getInputType()))));
                });
    }

    private static String json(DynamicMessage message) {
        try {
            return JsonFormat.printer()
                    .preservingProtoFieldNames()
                    .omittingInsignificantWhitespace()
                    .print(message);
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException("no sample can be made: " + e.getMessage());
        }
    }

    /** A oneof gets its first field. An Any stays empty, since any type may be inside it. */
    private DynamicMessage message(Descriptor type) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        boolean isAny = type.getFullName().equals(Any.getDescriptor().getFullName());
        for (FieldDescriptor field : isAny ? List.<FieldDescriptor>of() : type.getFields()) {
            if (field.getContainingOneof() == null || !message.hasOneof(field.getContainingOneof())) {
                sample(field).ifPresent(value -> message.setField(field, field.isRepeated() ? List.of(value) : value));
            }
        }
        return message.buildPartial();
    }

    /** It is not the field's default, which the JSON would leave out. */
    private Optional<?> sample(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT -> Optional.of(1);
            case LONG -> Optional.of(1L);
            case FLOAT -> Optional.of(1.5f);
            case DOUBLE -> Optional.of(1.5);
            case BOOLEAN -> Optional.of(true);
            case STRING -> Optional.of("text");
            case BYTE_STRING -> Optional.of(ByteString.copyFromUtf8("text"));
            case ENUM -> {
                List<EnumValueDescriptor> values = field.getEnumType().getValues();
                yield Optional.of(values.get(Math.min(1, values.size() - 1)));
            }
            case MESSAGE -> budget.within(field.getMessageType(), () -> message(field.getMessageType()));
        };
    }
}
