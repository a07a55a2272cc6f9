package rpcbench.load.service;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import rpcbench.core.BadInputException;

/**
 * Protobuf files, linked to those that they import. An import may be missing as long as no call needs a type from it,
 * as is usual for a file that only defines options.
 */
public final class ProtoFiles {
    private final Map<String, FileDescriptorProto> protos = new HashMap<>();
    private final Map<String, FileDescriptor> linked = new HashMap<>();
    private final Set<String> missing = new TreeSet<>();

    ProtoFiles(Collection<FileDescriptorProto> files) {
        files.forEach(file -> protos.putIfAbsent(file.getName(), file));
        files.forEach(file -> link(file.getName()));
    }

    Collection<FileDescriptor> linked() {
        return linked.values();
    }

    /** Those of all services, by {@code package.Service/Method}. */
    public Map<String, MethodDescriptor> methods() {
        Map<String, MethodDescriptor> methods = new TreeMap<>();
        linked().stream()
                .flatMap(file -> file.getServices().stream())
                .forEach(service -> service.getMethods()
                        .forEach(method -> methods.put(service.getFullName() + "/" + method.getName(), method)));
        return methods;
    }

    /** Refuses a method whose request or reply holds a type from a missing file. */
    public void requireTypesOf(MethodDescriptor method) {
        Set<Descriptor> seen = new HashSet<>();
        require(method.getInputType(), seen);
        require(method.getOutputType(), seen);
    }

    /** Protobuf puts an empty message, from a file of its own making, in the place of one that it cannot find. */
    private void require(Descriptor type, Set<Descriptor> seen) {
        if (!linked.containsKey(type.getFile().getName())) {
            throw invalid(type.getFullName() + " is not defined");
        } else if (seen.add(type)) {
            type.getFields().stream()
                    .filter(field -> field.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                    .forEach(field -> require(field.getMessageType(), seen));
        }
    }

    /** Each file is taken out of {@link #protos} first, so files that import each other cannot loop. */
    private Optional<FileDescriptor> link(String name) {
        FileDescriptorProto proto = protos.remove(name);
        if (proto != null) {
            FileDescriptor[] imports = proto.getDependencyList().stream()
                    .flatMap(needed -> link(needed).stream())
                    .toArray(FileDescriptor[]::new);
            try {
                linked.put(name, FileDescriptor.buildFrom(proto, imports, true));
            } catch (DescriptorValidationException e) {
                throw invalid(String.valueOf(e.getMessage()));
            }
        } else if (!linked.containsKey(name)) {
            missing.add(name);
        }
        return Optional.ofNullable(linked.get(name));
    }

    private BadInputException invalid(String problem) {
        return new BadInputException(
                missing.isEmpty()
                        ? "the descriptors are not valid: " + problem
                        : "the descriptors lack %s (%s); give a descriptor-set made with protoc --include_imports"
                                .formatted(String.join(", ", missing), problem));
    }
}
