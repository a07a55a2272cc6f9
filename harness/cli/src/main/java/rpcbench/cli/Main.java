package rpcbench.cli;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rpcbench.model.secrets.Secrets;
import rpcbench.process.service.Commands;

/** The entry point of every command but {@code provider} and {@code consumer}, which have class paths of their own. */
@Command(
        name = "rpcbench",
        description = "Compares Thrift and Dubbo server models and connection strategies.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "  provider  Runs one provider in the foreground.",
            "  consumer  Runs one Spring Boot consumer in the foreground.",
            "",
            "Exit codes: 0 done; 1 a process, host or gate failed, or no request succeeded; 2 bad usage or input."
        })
public final class Main {
    private static final Map<String, Supplier<Object>> COMMANDS = commands();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        Secrets.guard(arguments);
        String asked = arguments.length == 0 ? "" : arguments[0];
        // Reading a command's flags takes time, so the others are read only for the help and for a mistyped name.
        CommandLine command = commandLine(COMMANDS.containsKey(asked) ? List.of(asked) : COMMANDS.keySet());
        System.exit(Commands.execute(command, arguments));
    }

    static CommandLine commandLine() {
        return commandLine(COMMANDS.keySet());
    }

    private static CommandLine commandLine(Collection<String> names) {
        CommandLine command = new CommandLine(new Main());
        COMMANDS.forEach((name, subcommand) -> {
            if (names.contains(name)) {
                command.addSubcommand(name, subcommand.get());
            }
        });
        command.registerConverter(OutputFile.class, OutputFile::parse);
        command.getCommandSpec().version("rpcbench " + Main.class.getPackage().getImplementationVersion());
        return command;
    }

    private static Map<String, Supplier<Object>> commands() {
        Map<String, Supplier<Object>> all = new LinkedHashMap<>();
        all.put("run", () -> measuring(new RunCommand()));
        all.put("choose", () -> measuring(new ChooseCommand()));
        all.put("load", () -> measuring(new LoadCommand()));
        all.put("capacity", () -> measuring(new CapacityCommand()));
        all.put("versus", () -> measuring(new VersusCommand()));
        all.put("tune", () -> measuring(new TuneCommand()));
        all.put("rehearse", () -> measuring(new RehearseCommand()));
        all.put("hold", () -> withService(new HoldCommand(), hold -> hold.service));
        all.put("record", RecordCommand::new);
        all.put("methods", () -> withService(new MethodsCommand(), methods -> methods.service));
        all.put("size", SizeCommand::new);
        all.put("compare", CompareCommand::new);
        all.put("import", ImportCommand::new);
        all.put("report", ReportCommand::new);
        all.put("doctor", DoctorCommand::new);
        return all;
    }

    private static Object measuring(MeasuringCommand command) {
        return command.service.attachTo(command);
    }

    private static <T> Object withService(T command, Function<T, ServiceFlags> flags) {
        return flags.apply(command).attachTo(command);
    }
}
