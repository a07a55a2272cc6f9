package rpcbench.schema;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.schema.generated.ThriftParser.FunctionContext;
import rpcbench.schema.generated.ThriftParser.ServiceContext;

/** A Thrift IDL file with everything that it includes. */
public final class Idl {
    private final Path path;
    private final IdlFile root;

    /** Where the text of files comes from. */
    public interface Source {
        boolean exists(Path file);

        String text(Path file);
    }

    /** @param searched where to look for an included file that is not beside the one that includes it */
    public Idl(Path path, List<Path> searched, Source source) {
        this.path = path;
        root = refusingEndlessNesting(() -> new IdlFile(path, source, searched, new HashMap<>()));
    }

    /** Takes {@code Service.name}, or a name alone if only one service has it. */
    public ThriftMethod method(String typed) {
        return refusingEndlessNesting(() -> {
            Map<String, Supplier<ThriftMethod>> own = new LinkedHashMap<>();
            addServices(root, own);
            Map<String, Supplier<ThriftMethod>> all = new LinkedHashMap<>();
            root.included().forEach(file -> addServices(file, all));
            all.putAll(own);
            List<String> matches = typed.contains(".")
                    ? Stream.of(typed).filter(all::containsKey).toList()
                    : own.keySet().stream()
                            .filter(name -> name.endsWith("." + typed))
                            .toList();
            if (all.isEmpty()) {
                throw new BadInputException(path + " defines no service with a method");
            } else if (matches.isEmpty()) {
                throw new BadInputException("method " + Words.unknown(typed, all.keySet()));
            } else if (matches.size() > 1) {
                throw new BadInputException(
                        "method " + Words.quote(typed) + " is ambiguous; write one of: " + String.join(", ", matches));
            }
            return requireNonNull(all.get(matches.get(0))).get();
        });
    }

    /** Those of the file's own services, and then those of the services that it includes. */
    public List<ThriftMethod> methods() {
        return refusingEndlessNesting(() -> {
            Map<String, Supplier<ThriftMethod>> all = new LinkedHashMap<>();
            addServices(root, all);
            Map<String, Supplier<ThriftMethod>> included = new LinkedHashMap<>();
            root.included().forEach(file -> addServices(file, included));
            included.forEach(all::putIfAbsent);
            return all.values().stream().map(Supplier::get).toList();
        });
    }

    private static void addServices(IdlFile file, Map<String, Supplier<ThriftMethod>> methods) {
        file.services().forEach(service -> addMethods(service.name(0).getText(), file, service, methods));
    }

    private static void addMethods(
            String asked, IdlFile file, ServiceContext service, Map<String, Supplier<ThriftMethod>> methods) {
        if (service.parent != null) {
            IdlFile.Found parent = file.find(IdlFile.Namespace.SERVICES, service.parent.getText())
                    .orElseThrow(
                            () -> file.problem(service, "service " + service.parent.getText() + " is not defined"));
            addMethods(asked, parent.file(), (ServiceContext) parent.definition(), methods);
        }
        for (FunctionContext function : service.function()) {
            methods.put(asked + "." + function.name().getText(), () -> new Types().method(asked, file, function));
        }
    }

    /** Parsing and resolving are recursive, so a circular definition or very deep nesting overflows the stack. */
    private <T> T refusingEndlessNesting(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError e) {
            throw new BadInputException(path + ": a definition refers to itself, or is nested too deeply");
        }
    }
}
