package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.net.ssl.KeyManagerFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.Driver;
import rpcbench.load.engine.IdleConnectionHolder;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.plan.PlanReader;

/** Loads a target as the {@code load} command does, against servers that each test starts. */
@Timeout(90)
abstract class Targeted {
    static final String PASSWORD = "changeit";

    /** Each of the JVMs that run the tests has keys of its own. */
    private static final String KEYS = "test-keys-" + ProcessHandle.current().pid();

    /** Holds a certificate for 127.0.0.1 alone. */
    static final Path KEY_STORE = Path.of("target", KEYS + ".p12").toAbsolutePath();

    static final Path CERTIFICATE = KEY_STORE.resolveSibling(KEYS + ".pem");

    final List<AutoCloseable> servers = new CopyOnWriteArrayList<>();

    /** What the server was asked, as it decoded it. */
    final List<Object> received = new CopyOnWriteArrayList<>();

    final List<String> printed = new CopyOnWriteArrayList<>();

    /** The matrix of the plans that it makes. */
    String planKeys = "concurrency: 2, driver-threads: 2, timeout: 20s";

    @TempDir
    Path folder;

    private static boolean certified;

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable server : servers) {
            server.close();
        }
    }

    static synchronized KeyManagerFactory keys() throws IOException, GeneralSecurityException {
        if (!certified) {
            Files.deleteIfExists(KEY_STORE);
            String keytool =
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
            assertThat(new ProcessBuilder(
                                    keytool,
                                    "-genkeypair",
                                    "-alias",
                                    "a",
                                    "-keyalg",
                                    "EC",
                                    "-dname",
                                    "CN=test",
                                    "-ext",
                                    "san=ip:127.0.0.1",
                                    "-keystore",
                                    KEY_STORE.toString(),
                                    "-storepass",
                                    PASSWORD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue())
                    .isZero();
            certified = true;
        }
        KeyStore store = KeyStore.getInstance(KEY_STORE.toFile(), PASSWORD.toCharArray());
        Files.writeString(
                CERTIFICATE, pem("CERTIFICATE", store.getCertificate("a").getEncoded()));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        return keys;
    }

    static String pem(String label, byte[] bytes) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(bytes));
    }

    static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    /** Makes that many requests to the target of a plan, over two connections and threads unless it says otherwise. */
    LoadResult load(String target, int requests, String... settings) throws IOException {
        return drive(target, requests, null, settings);
    }

    LoadResult once(String target) throws IOException {
        return drive(target, 1, printed::add);
    }

    IdleConnectionCounts hold(
            String target,
            int connections,
            @Nullable Duration heartbeat,
            Predicate<IdleConnectionCounts> until,
            String... settings)
            throws IOException {
        PlanReader reader = read(target, settings);
        Settings cell = reader.plan().cells().get(0);
        try (IdleConnectionHolder holder = new IdleConnectionHolder(
                new HoldSpec(
                        cell,
                        List.of(),
                        0,
                        connections,
                        Duration.ofMillis(100),
                        heartbeat != null,
                        heartbeat,
                        List.of()),
                script(reader, cell, null))) {
            return await().atMost(Duration.ofSeconds(30))
                    .until(holder::state, held -> held.pending() == 0 && until.test(held));
        }
    }

    private LoadResult drive(String target, int requests, @Nullable Consumer<String> printer, String... settings)
            throws IOException {
        PlanReader reader = read(target, settings);
        Settings cell = reader.plan().cells().get(0);
        try (Driver driver = Driver.of(
                new LoadSpec(cell, List.of(), Duration.ZERO, null, requests, 0, 1, false),
                script(reader, cell, printer))) {
            return driver.drive(System.nanoTime()).result();
        }
    }

    private PreparedTarget script(PlanReader reader, Settings cell, @Nullable Consumer<String> printer) {
        return new TargetPreparer(reader.targets().sources(), folder, printer)
                .prepare(reader.targets().live().get(cell.text(Keys.TARGET)), cell, List.of());
    }

    private PlanReader read(String target, String... settings) throws IOException {
        return PlanReader.of(
                Files.writeString(folder.resolve("plan.yaml"), "matrix: {" + planKeys + "}\ntarget: {" + target + "}"),
                List.of(settings),
                null);
    }
}
