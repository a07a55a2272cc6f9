package rpcbench.e2e;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test the product in a folder of its own. */
abstract class EndToEnd {
    Product product;

    @BeforeEach
    void openProduct(@TempDir Path folder) throws IOException {
        product = new Product(folder);
    }

    @AfterEach
    void closeProduct() {
        product.close();
    }

    void signal(String name, ProcessHandle process) throws IOException {
        product.exec("sh", "-c", "kill -" + name + " " + process.pid()).finish().expect(0);
    }
}
