package rpcbench.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.runner.hosts.Installation;

class ArchitectureTest {
    private static final List<String> MODULES = List.of(
            "idl",
            "wire",
            "provider",
            "client",
            "consumer",
            "model",
            "schema",
            "load",
            "agent",
            "analysis",
            "report",
            "runner",
            "cli");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("rpcbench");

    @ParameterizedTest
    @CsvSource({
        "idl, idl",
        "wire, idl",
        "provider, wire idl",
        "client, wire idl",
        "consumer, client wire idl",
        "model, wire",
        "load, model schema client wire idl",
        "schema, wire",
        "agent, load schema model client wire idl",
        "analysis, model wire",
        "report, analysis model wire",
        "runner, agent analysis load schema model client wire idl",
        "cli, runner agent report analysis load schema model client wire idl"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] forbidden = MODULES.stream()
                .filter(other ->
                        !other.equals(module) && !List.of(allowed.split(" ")).contains(other))
                .map(other -> "rpcbench." + other + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("rpcbench." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(forbidden)
                .check(CLASSES);
    }

    @Test
    void modelAnalysisAndReportTouchNoSocketAndNoRpcLibrary() {
        noClasses()
                .that()
                .resideInAnyPackage("rpcbench.model..", "rpcbench.analysis..", "rpcbench.report..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "rpcbench.wire.transport..",
                        "java.net..",
                        "io.netty..",
                        "org.apache.thrift..",
                        "org.apache.dubbo..")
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
