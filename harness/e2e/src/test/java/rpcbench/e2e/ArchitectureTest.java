package rpcbench.e2e;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.settings.ClientKind;
import rpcbench.core.settings.ServerKind;
import rpcbench.model.plan.Plan;
import rpcbench.runner.Runner;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.schedule.Schedule;

class ArchitectureTest {
    private static final Map<String, List<String>> PACKAGES = packagesByModule();
    private static final JavaClasses CLASSES = importClasses();

    private static Map<String, List<String>> packagesByModule() {
        return Stream.of(
                        "idl core process netty wire provider client consumer model schema load agent analysis report runner cli"
                                .split(" "))
                .collect(toMap(module -> module, module -> List.of("rpcbench." + module + "..")));
    }

    /** The rules need only the names of library classes, and reading those classes would take most of the time. */
    private static JavaClasses importClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(location -> Stream.of("/generated/", "/rpcbench/example/", "/rpcbench/bench/")
                        .noneMatch(location::contains))
                .importPackages("rpcbench");
    }

    private static String[] packagesOf(Stream<String> modules) {
        return modules.flatMap(module -> requireNonNull(PACKAGES.get(module)).stream())
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @CsvSource({
        "idl, idl",
        "core, core",
        "process, core",
        "netty, netty",
        "wire, netty core idl",
        "provider, wire netty process core idl",
        "client, wire netty process core idl",
        "consumer, client wire netty process core idl",
        "model, process core",
        "schema, wire netty core",
        "load, model schema client wire netty process core idl",
        "agent, load schema model client wire netty process core idl",
        "analysis, model process core",
        "report, analysis model process core",
        "runner, agent analysis load schema model client wire netty process core idl",
        "cli, runner agent report analysis load schema model client wire netty process core idl"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        Stream<String> forbidden = PACKAGES.keySet().stream()
                .filter(other ->
                        !other.equals(module) && !List.of(allowed.split(" ")).contains(other));
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(Stream.of(module)))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packagesOf(forbidden))
                .check(CLASSES);
    }

    @Test
    void everyPackageBelongsToAModule() {
        classes()
                .should()
                .resideInAnyPackage(packagesOf(PACKAGES.keySet().stream()))
                .check(CLASSES);
    }

    @Test
    void theNettyServerUsesNothingElseOfRpcbench() {
        String[] library = {"rpcbench.provider.netty", "rpcbench.netty"};
        noClasses()
                .that()
                .resideInAnyPackage(library)
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage("rpcbench..").and(DescribedPredicate.not(resideInAnyPackage(library))))
                .check(CLASSES);
    }

    @Test
    void coreAndProcessUseNoRpcLibrary() {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(Stream.of("core", "process")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.netty..", "org.apache.thrift..", "org.apache.dubbo..")
                .check(CLASSES);
    }

    /** Only the switches that construct a server or a client may name one. All other code asks for a trait. */
    @Test
    void noOtherCodeNamesAParticularServerOrClient() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(ServerKind|ClientKind|ServerModel|Clients)(\\$.*)?")
                .should()
                .accessFieldWhere(
                        DescribedPredicate.describe("it is a server or client kind", ArchitectureTest::isKind))
                .check(CLASSES);
    }

    private static boolean isKind(JavaFieldAccess access) {
        return Stream.concat(Stream.of(ServerKind.values()), Stream.of(ClientKind.values()))
                .anyMatch(kind -> access.getTargetOwner().isEquivalentTo(kind.getClass())
                        && access.getName().equals(kind.name()));
    }

    @Test
    void modelAnalysisAndReportTouchNoSocketAndNoRpcLibrary() {
        noClasses()
                .that()
                .resideInAnyPackage("rpcbench.model..", "rpcbench.analysis..", "rpcbench.report..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "rpcbench.wire..", "java.net..", "io.netty..", "org.apache.thrift..", "org.apache.dubbo..")
                .check(CLASSES);
    }

    @Test
    void commandsOrchestrateNothing() {
        noClasses()
                .that()
                .resideInAPackage("rpcbench.cli..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "rpcbench.agent..",
                                "rpcbench.load.engine..",
                                "rpcbench.runner.processes..",
                                "rpcbench.runner.trial..",
                                "rpcbench.runner.warmup..")
                        .or(belongToAnyOf(
                                Runner.class,
                                Schedule.class,
                                AgentConnection.class,
                                AgentConnections.class,
                                ParallelTasks.class,
                                ProcessBuilder.class)))
                .check(CLASSES);
    }

    /** A goal's own packages read its options, and the list of goals finds its code. Nothing else can tell goals apart. */
    @Test
    void noOtherCodeAsksWhichGoalARunHas() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(\\w+Goal|Goals|Plan|Format1)")
                .should()
                .callMethod(Plan.class, "goal")
                .check(CLASSES);
        String[] ofGoals = Stream.of("measure", "rank", "choose", "versus", "capacity", "rehearse", "tune", "imported")
                .map(goal -> "rpcbench.*." + goal + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideOutsideOfPackages(ofGoals)
                .and()
                .resideOutsideOfPackage("rpcbench.cli..")
                .and()
                .haveNameNotMatching(".*\\.Format1")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ofGoals)
                .check(CLASSES);
    }

    @Test
    void theRunnerPrintsNothing() {
        noClasses()
                .that()
                .resideInAPackage("rpcbench.runner..")
                .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
                .check(CLASSES);
    }

    @Test
    void analysisReadsNoFile() {
        noClasses()
                .that()
                .resideInAPackage("rpcbench.analysis..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io..", "java.nio.file..")
                .check(CLASSES);
    }

    @Test
    void onlyTheConsumerKnowsSpring() {
        noClasses()
                .that()
                .resideOutsideOfPackage("rpcbench.consumer..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(CLASSES);
    }

    @Test
    void protocolAdaptersKeepNoTime() {
        noClasses()
                .that()
                .resideInAPackage("rpcbench.load.protocol..")
                .should()
                .callMethod(System.class, "nanoTime")
                .check(CLASSES);
    }

    @Test
    void theWorkloadsLoopCallsNothingSoItsCostDoesNotDependOnInlining() {
        assertThat(CLASSES.get("rpcbench.core.RandomSum")
                        .getMethod("of", int.class, long.class)
                        .getCallsFromSelf())
                .isEmpty();
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("rpcbench.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void eachProgramsClassPathIsInTheArchiveAndHoldsNoOtherProgram() {
        Installation installation = new Installation(Product.HOME, Product.HOME.resolve("lib"));
        Stream.of("provider", "consumer", "agent", "cli")
                .forEach(program -> assertThat(installation.classPath(program)).allMatch(Files::isRegularFile));
        assertThat(installation.classPath("provider"))
                .noneMatch(jar -> jar.getFileName().toString().matches(".*(spring|tomcat|consumer).*"));
    }
}
