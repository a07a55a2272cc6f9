package rpcbench.schema;

/**
 * One method of a service.
 *
 * @param service the name that it was asked for by, which may have inherited it
 * @param result field 0 is the return value, unless that is void; the others are the declared exceptions
 */
public record ThriftMethod(String service, String name, boolean oneway, Type.Struct arguments, Type.Struct result) {
    public boolean isVoid() {
        return result.fields().get().stream().noneMatch(field -> field.id() == 0);
    }
}
