package rpcbench.schema;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.core.Words;
import rpcbench.schema.generated.ThriftParser.EnumerationContext;
import rpcbench.schema.generated.ThriftParser.EnumeratorContext;
import rpcbench.schema.generated.ThriftParser.FieldContext;
import rpcbench.schema.generated.ThriftParser.FunctionContext;
import rpcbench.schema.generated.ThriftParser.StructContext;
import rpcbench.schema.generated.ThriftParser.TypeContext;
import rpcbench.schema.generated.ThriftParser.TypedefContext;

/** Resolves every type that one method can reach. */
final class Types {
    private static final Map<String, Type.Base> BASES = new HashMap<>(Map.of("byte", Type.Base.I8));

    static {
        Arrays.stream(Type.Base.values()).forEach(base -> BASES.put(Words.of(base), base));
    }

    private final Map<StructContext, Type.Struct> structs = new HashMap<>();

    /** Defaults are read last, since one may be of a struct whose fields are still being resolved. */
    private final List<Runnable> defaults = new ArrayList<>();

    ThriftMethod method(String service, IdlFile file, FunctionContext function) {
        String name = function.name().getText();
        List<Type.Field> arguments = new ArrayList<>();
        List<Type.Field> result = new ArrayList<>();
        addFields(file, function.field(), arguments);
        if (function.type() != null) {
            result.add(new Type.Field((short) 0, "success", resolve(file, function.type()), false, null));
        }
        if (function.thrown() != null) {
            addFields(file, function.thrown().field(), result);
        }
        defaults.forEach(Runnable::run);
        return new ThriftMethod(
                service,
                name,
                function.oneway != null,
                new Type.Struct(name, false, () -> arguments),
                new Type.Struct(name, false, () -> result));
    }

    static Type.Choice choice(IdlFile file, EnumerationContext enumeration) {
        Map<String, Integer> values = new LinkedHashMap<>();
        int next = 0;
        for (EnumeratorContext each : enumeration.enumerator()) {
            int value = each.INTEGER() == null
                    ? next
                    : (int) Constants.integer(file, each, each.INTEGER().getText());
            values.put(each.name().getText(), value);
            next = value + 1;
        }
        return new Type.Choice(enumeration.name().getText(), values);
    }

    private Type resolve(IdlFile file, TypeContext type) {
        if (type.container != null) {
            Type first = resolve(file, type.type(0));
            return type.type().size() == 2
                    ? new Type.Pairs(first, resolve(file, type.type(1)))
                    : new Type.Many(first, type.container.getText().equals("set"));
        }
        String name = type.name().getText();
        IdlFile.Found found = file.find(IdlFile.Namespace.TYPES, name).orElse(null);
        if (found == null) {
            return Optional.ofNullable(BASES.get(name))
                    .orElseThrow(() -> file.problem(type, "type " + name + " is not defined"));
        } else if (found.definition() instanceof TypedefContext typedef) {
            return resolve(found.file(), typedef.type());
        } else if (found.definition() instanceof EnumerationContext enumeration) {
            return choice(found.file(), enumeration);
        }
        return struct(found.file(), (StructContext) found.definition());
    }

    private Type.Struct struct(IdlFile file, StructContext definition) {
        Type.Struct known = structs.get(definition);
        if (known != null) {
            return known;
        }
        List<Type.Field> fields = new ArrayList<>();
        Type.Struct struct = new Type.Struct(
                definition.name().getText(), definition.kind.getText().equals("union"), () -> fields);
        structs.put(definition, struct);
        addFields(file, definition.field(), fields);
        return struct;
    }

    /**
     * A negative id is kept, as by the compiler's {@code --allow-neg-keys}. A field with no id, or with 0, gets the next
     * id below the last negative one, starting at -1.
     */
    private void addFields(IdlFile file, List<FieldContext> written, List<Type.Field> fields) {
        long lastNegative = 0;
        for (FieldContext each : written) {
            long given = each.INTEGER() == null
                    ? 0
                    : Constants.integer(file, each, each.INTEGER().getText());
            if (given <= 0) {
                lastNegative = given < 0 ? given : lastNegative - 1;
            }
            long wanted = given > 0 ? given : lastNegative;
            short id = (short) wanted;
            if (id != wanted || fields.stream().anyMatch(other -> other.id() == id)) {
                throw file.problem(each, "field id " + wanted + " is too large, or is used twice");
            }
            Type.Field field = new Type.Field(
                    id,
                    each.fieldName().getText(),
                    resolve(file, each.type()),
                    each.need != null && each.need.getText().equals("required"),
                    null);
            int index = fields.size();
            fields.add(field);
            if (each.value() != null) {
                defaults.add(() -> fields.set(
                        index,
                        new Type.Field(
                                id,
                                field.name(),
                                field.type(),
                                field.required(),
                                Constants.json(file, each.value(), field.type()))));
            }
        }
    }
}
