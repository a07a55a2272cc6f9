package rpcbench.load.service;

import com.alibaba.fastjson2.util.JDKUtils;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.module.SimpleValueInstantiators;

/**
 * Maps JSON to a user's classes and back. Like Dubbo's serialisations it goes by fields, and ignores getters, setters
 * and annotations. It refuses any value that it would have to change.
 */
final class DtoJson {
    private final JsonMapper mapper;

    DtoJson() {
        SimpleModule instantiators = new SimpleModule().setValueInstantiators(new WithoutConstructors());
        mapper = JsonMapper.builder()
                .addModule(instantiators)
                .changeDefaultVisibility(checker -> checker.withVisibility(PropertyAccessor.ALL, Visibility.NONE)
                        .withFieldVisibility(Visibility.ANY))
                .disable(MapperFeature.USE_ANNOTATIONS, MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
                .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .enable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .defaultLeniency(false)
                .build();
    }

    /** @param index of the argument, for messages */
    @Nullable
    Object read(JsonNode json, JavaType type, int index) {
        try {
            return mapper.treeToValue(json, type);
        } catch (JacksonException e) {
            throw new BadInputException("at /" + index
                    + e.getPath().stream()
                            .map(step ->
                                    "/" + (step.getPropertyName() == null ? step.getIndex() : step.getPropertyName()))
                            .collect(Collectors.joining())
                    + ": "
                    + e.getOriginalMessage()
                            .replaceFirst("(?s)(, not marked as| \\((set|but could|no Creators)|\\R).*", ""));
        }
    }

    JsonNode write(@Nullable Object value) {
        return mapper.valueToTree(value);
    }

    /** A class with no constructor that takes nothing is made without running one, as Hessian makes it. */
    private static final class WithoutConstructors extends SimpleValueInstantiators {
        private static final long serialVersionUID = 1L;

        @Override
        public ValueInstantiator modifyValueInstantiator(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator usual) {
            Class<?> type = bean.getBeanClass();
            if (usual.canCreateUsingDefault()
                    || type.isRecord()
                    || type.isEnum()
                    || bean.getType().isAbstract()
                    || type.getName().startsWith("java.")) {
                return usual;
            }
            return new ValueInstantiator.Base(type) {
                @Override
                public boolean canCreateUsingDefault() {
                    return true;
                }

                @Override
                public Object createUsingDefault(DeserializationContext context) {
                    try {
                        return JDKUtils.UNSAFE.allocateInstance(type);
                    } catch (InstantiationException e) {
                        throw context.instantiationException(type, e);
                    }
                }
            };
        }
    }
}
