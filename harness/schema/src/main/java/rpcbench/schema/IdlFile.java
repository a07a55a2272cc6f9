package rpcbench.schema;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.apache.commons.text.StringEscapeUtils;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.schema.generated.ThriftLexer;
import rpcbench.schema.generated.ThriftParser;
import rpcbench.schema.generated.ThriftParser.ConstantContext;
import rpcbench.schema.generated.ThriftParser.DefinitionContext;
import rpcbench.schema.generated.ThriftParser.IgnoredContext;
import rpcbench.schema.generated.ThriftParser.IncludeContext;
import rpcbench.schema.generated.ThriftParser.NameContext;
import rpcbench.schema.generated.ThriftParser.ServiceContext;

/** One parsed file: its definitions by name, and the files that it includes. */
final class IdlFile {
    private final Path path;
    private final Map<Name, DefinitionContext> definitions = new LinkedHashMap<>();
    private final List<IdlFile> included = new ArrayList<>();

    /** A constant, a type and a service may all have the same name. */
    enum Namespace {
        TYPES,
        CONSTANTS,
        SERVICES;

        static Namespace of(DefinitionContext definition) {
            return definition instanceof ConstantContext
                    ? CONSTANTS
                    : definition instanceof ServiceContext ? SERVICES : TYPES;
        }
    }

    private record Name(Namespace namespace, String text) {}

    /** A definition, and the file in which its own names are to be looked up. */
    record Found(IdlFile file, DefinitionContext definition) {}

    /** @param loaded the files read so far, so that one included twice, or in a circle, is read once */
    IdlFile(Path path, Idl.Source source, List<Path> searched, Map<Path, IdlFile> loaded) {
        this.path = path;
        loaded.put(path, this);
        for (DefinitionContext definition : parse(source.text(path))) {
            if (definition instanceof IncludeContext include) {
                String name = unquote(include.TEXT().getText());
                Path found = Stream.concat(Stream.of(path.resolveSibling("")), searched.stream())
                        .filter(folder -> name.indexOf(0) < 0)
                        .map(folder -> folder.resolve(name).normalize())
                        .filter(source::exists)
                        .findFirst()
                        .orElseThrow(() -> problem(
                                include,
                                "the included file " + Words.quote(name)
                                        + " was not found; name its folder with --include"));
                included.add(
                        loaded.containsKey(found) ? loaded.get(found) : new IdlFile(found, source, searched, loaded));
            } else if (!(definition instanceof IgnoredContext)) {
                String name = definition.getRuleContext(NameContext.class, 0).getText();
                if (definitions.put(new Name(Namespace.of(definition), name), definition) != null) {
                    throw problem(definition, name + " is defined twice");
                }
            }
        }
    }

    static String unquote(String literal) {
        return StringEscapeUtils.unescapeJava(
                literal.substring(1, literal.length() - 1).replaceAll("(\\\\\\\\)|\\\\(?=u)", "\\\\\\\\"));
    }

    Stream<ServiceContext> services() {
        return definitions.values().stream()
                .filter(ServiceContext.class::isInstance)
                .map(ServiceContext.class::cast);
    }

    List<IdlFile> included() {
        return included;
    }

    /**
     * Takes a name of this file, or one with an included file's base name before it. Several included files may share a
     * base name; as in the compiler, the last one that defines the name wins.
     */
    Optional<Found> find(Namespace namespace, String name) {
        DefinitionContext own = definitions.get(new Name(namespace, name));
        if (own != null) {
            return Optional.of(new Found(this, own));
        }
        int dot = name.lastIndexOf('.');
        return included.stream()
                .filter(file -> dot >= 0 && file.baseName().equals(name.substring(0, dot)))
                .flatMap(file -> file.find(namespace, name.substring(dot + 1)).stream())
                .reduce((earlier, later) -> later);
    }

    private String baseName() {
        return String.valueOf(path.getFileName()).replaceFirst("\\.[^.]*$", "");
    }

    BadInputException problem(ParserRuleContext where, String message) {
        return new BadInputException(path + ":" + where.getStart().getLine() + ": " + message);
    }

    private List<DefinitionContext> parse(String text) {
        BaseErrorListener refuse = new BaseErrorListener() {
            @Override
            public void syntaxError(
                    Recognizer<?, ?> recognizer,
                    Object symbol,
                    int line,
                    int column,
                    String message,
                    RecognitionException cause) {
                throw new BadInputException("%s:%d: this is not Thrift IDL: %s"
                        .formatted(path, line, message.substring(0, Math.min(message.length(), 200))));
            }
        };
        ThriftLexer lexer = new ThriftLexer(CharStreams.fromString(text));
        ThriftParser parser = new ThriftParser(new CommonTokenStream(lexer));
        for (Recognizer<?, ?> stage : List.of(lexer, parser)) {
            stage.removeErrorListeners();
            stage.addErrorListener(refuse);
        }
        return parser.document().definition();
    }
}
