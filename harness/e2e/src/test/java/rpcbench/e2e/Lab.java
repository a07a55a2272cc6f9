package rpcbench.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A lab that one of the scripts in bench-scripts builds: SSH hosts or a cluster. */
record Lab(String script, Path folder) implements AutoCloseable {
    static Lab up(String script, Path folder, String... programs) throws IOException {
        assumeTrue(
                System.getProperty("os.name").equals("Linux")
                        && System.getProperty("user.name").equals("root"),
                "network namespaces need root on Linux");
        Product.require(programs);
        Lab lab = new Lab(script, folder.resolve("lab"));
        lab.run("up");
        return lab;
    }

    /** Puts the lab's ssh or kubectl first on the product's PATH. */
    static void use(Product product, Lab... labs) {
        product.with(
                "PATH",
                Stream.concat(
                                Arrays.stream(labs)
                                        .map(lab -> lab.folder.resolve("bin").toString()),
                                Stream.of(System.getenv("PATH")))
                        .collect(Collectors.joining(":")));
    }

    String run(String verb, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Product.CHECKOUT.resolve("bench-scripts").resolve(script).toString(), verb, folder.toString()));
        command.addAll(List.of(arguments));
        try (Product shell = new Product(folder.getParent())) {
            return shell.exec(command.toArray(String[]::new)).finish().expect(0).out();
        }
    }

    /** The product's JVMs and drivers on the lab's hosts. */
    List<ProcessHandle> processes() throws IOException {
        return run("pids")
                .lines()
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .filter(process -> process.info().command().orElse("").matches(".*/(java|ab|wrk)"))
                .toList();
    }

    @Override
    public void close() throws IOException {
        run("down");
    }
}
