package rpcbench.schema;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A Thrift type, with its typedefs resolved. */
public sealed interface Type {
    /** Its code on the wire. */
    byte wire();

    /** The types that hold one plain value. */
    enum Base implements Type {
        BOOL(TType.BOOL),
        I8(TType.BYTE),
        I16(TType.I16),
        I32(TType.I32),
        I64(TType.I64),
        DOUBLE(TType.DOUBLE),
        STRING(TType.STRING),
        BINARY(TType.STRING),
        UUID(TType.UUID);

        private final byte wire;

        Base(byte wire) {
            this.wire = wire;
        }

        @Override
        public byte wire() {
            return wire;
        }
    }

    /** A list, or if its items are unique, a set. */
    record Many(Type item, boolean unique) implements Type {
        @Override
        public byte wire() {
            return unique ? TType.SET : TType.LIST;
        }
    }

    /** A map. */
    record Pairs(Type key, Type value) implements Type {
        @Override
        public byte wire() {
            return TType.MAP;
        }
    }

    /** An enum. */
    record Choice(String name, Map<String, Integer> values) implements Type {
        @Override
        public byte wire() {
            return TType.I32;
        }
    }

    /**
     * A struct, an exception or a union.
     *
     * @param fields read late, since a struct may hold itself
     */
    record Struct(String name, boolean union, Supplier<List<Field>> fields) implements Type {
        @Override
        public byte wire() {
            return TType.STRUCT;
        }

        /** The field that has this id and this type on the wire, if there is one. */
        public @Nullable Field field(short id, byte wire) {
            for (Field field : fields.get()) {
                if (field.id() == id && field.type().wire() == wire) {
                    return field;
                }
            }
            return null;
        }
    }

    /**
     * One field or argument.
     *
     * @param fallback its default, as the JSON that a user would write
     */
    record Field(
            short id,
            String name,
            Type type,
            boolean required,
            @Nullable JsonNode fallback) {}
}
