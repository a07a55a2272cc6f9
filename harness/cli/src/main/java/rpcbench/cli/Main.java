package rpcbench.cli;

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
        CommandLine command = new CommandLine(new Main())
                .addSubcommand(new RunCommand())
                .addSubcommand(LoadCommand.create())
                .addSubcommand(CapacityCommand.create())
                .addSubcommand(new SizeCommand())
                .addSubcommand(HoldCommand.create())
                .addSubcommand(VersusCommand.create())
                .addSubcommand(new CompareCommand())
                .addSubcommand(new ImportCommand())
                .addSubcommand(new ReportCommand())
                .addSubcommand(new DoctorCommand())
                .registerConverter(OutputFile.class, OutputFile::parse);
        command.getCommandSpec().version("rpcbench " + Main.class.getPackage().getImplementationVersion());
        System.exit(Commands.execute(command, arguments));
    }
}
