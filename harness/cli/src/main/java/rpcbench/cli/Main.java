package rpcbench.cli;

import java.util.stream.Stream;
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
        CommandLine command = commandLine();
        System.exit(Commands.execute(command, arguments));
    }

    static CommandLine commandLine() {
        CommandLine command = new CommandLine(new Main());
        Stream.of(new RunCommand(), new LoadCommand(), new CapacityCommand(), new VersusCommand())
                .forEach(each -> command.addSubcommand(each.service.attachTo(each)));
        HoldCommand hold = new HoldCommand();
        MethodsCommand methods = new MethodsCommand();
        command.addSubcommand(hold.service.attachTo(hold))
                .addSubcommand(new RecordCommand())
                .addSubcommand(methods.service.attachTo(methods))
                .addSubcommand(new SizeCommand())
                .addSubcommand(new CompareCommand())
                .addSubcommand(new ImportCommand())
                .addSubcommand(new ReportCommand())
                .addSubcommand(new DoctorCommand())
                .registerConverter(OutputFile.class, OutputFile::parse);
        command.getCommandSpec().version("rpcbench " + Main.class.getPackage().getImplementationVersion());
        return command;
    }
}
