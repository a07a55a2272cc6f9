package rpcbench.model.watch;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Words;

/** The pools that services commonly use: how to recognise each, and the setting that gives its size. The first match counts. */
@SuppressWarnings("ImmutableEnumChecker") // Metrics holds only strings.
public enum KnownPool {
    TOMCAT(
            "Tomcat",
            Holds.THREADS,
            "org\\.apache\\.tomcat\\.util\\.threads\\.TaskThread\\$WrappingRunnable\\.run",
            "maxThreads",
            "server.tomcat.threads.max",
            new Metrics("tomcat_threads_busy_threads", "tomcat_threads_config_max_threads", "", "name")),
    JETTY(
            "Jetty",
            Holds.THREADS,
            "org\\.eclipse\\.jetty\\.util\\.thread\\.QueuedThreadPool\\$Runner\\.run",
            "maxThreads",
            "server.jetty.threads.max",
            null),
    UNDERTOW("Undertow", Holds.THREADS, "XNIO-\\d+ task", "workerThreads", "server.undertow.threads.worker", null),
    DUBBO(
            "Dubbo",
            Holds.THREADS,
            "DubboServerHandler.*",
            "dubbo.protocol.threads",
            "dubbo.protocol.threads",
            new Metrics(
                    "dubbo_thread_pool_active_size",
                    "dubbo_thread_pool_max_size",
                    "dubbo_thread_pool_queue_size",
                    "thread_pool_name")),
    THRIFT_THREAD_POOL(
            "Thrift",
            Holds.THREADS,
            "org\\.apache\\.thrift\\.server\\.TThreadPoolServer\\$WorkerProcess\\.run",
            "maxWorkerThreads",
            null,
            null),
    THRIFT_THREADED_SELECTOR(
            "Thrift", Holds.THREADS, "org\\.apache\\.thrift\\.server\\.Invocation\\.run", "workerThreads", null, null),
    /** Its workers look like those of the threaded selector. Only the server's other threads tell the two apart. */
    THRIFT_HSHA("Thrift", Holds.THREADS, "", "minWorkerThreads", null, null),
    SPRING_EXECUTOR(
            "Spring",
            Holds.THREADS,
            "task|applicationTaskExecutor",
            "corePoolSize",
            "spring.task.execution.pool.core-size",
            null),
    HIKARI(
            "HikariCP",
            Holds.DATABASE_CONNECTIONS,
            "com\\.zaxxer\\.hikari\\.util\\.ConcurrentBag\\.borrow",
            "maximumPoolSize",
            "spring.datasource.hikari.maximum-pool-size",
            new Metrics(
                    "hikaricp_connections_active", "hikaricp_connections_max", "hikaricp_connections_pending", "pool")),
    DRUID(
            "Druid",
            Holds.DATABASE_CONNECTIONS,
            "com\\.alibaba\\.druid\\.pool\\.DruidDataSource\\.(takeLast|pollLast)",
            "maxActive",
            "spring.datasource.druid.max-active",
            null),
    TOMCAT_JDBC(
            "Tomcat JDBC",
            Holds.DATABASE_CONNECTIONS,
            "org\\.apache\\.tomcat\\.jdbc\\.pool\\.FairBlockingQueue\\.poll",
            "maxActive",
            "spring.datasource.tomcat.max-active",
            null),
    DBCP2(
            "DBCP",
            Holds.DATABASE_CONNECTIONS,
            "org\\.apache\\.commons\\.dbcp2\\.PoolingDataSource\\.getConnection",
            "maxTotal",
            "spring.datasource.dbcp2.max-total",
            null),
    JEDIS(
            "Jedis",
            Holds.CONNECTIONS,
            "redis\\.clients\\.(jedis\\.)?util\\.Pool\\.getResource",
            "maxTotal",
            "spring.data.redis.jedis.pool.max-active",
            null),
    COMMONS_POOL2(
            "commons-pool2",
            Holds.CONNECTIONS,
            "org\\.apache\\.commons\\.pool2\\.impl\\.LinkedBlockingDeque\\.(takeFirst|pollFirst)",
            "maxTotal",
            null,
            null),
    APACHE_HTTP_CLIENT(
            "Apache HttpClient",
            Holds.CONNECTIONS,
            "org\\.apache\\.http\\.pool\\.AbstractConnPool\\.getPoolEntryBlocking"
                    + "|org\\.apache\\.hc\\.client5\\.http\\.impl\\.io\\.PoolingHttpClientConnectionManager\\$\\d+\\.get",
            "maxConnPerRoute",
            null,
            null);

    /** What a pool is a pool of. */
    public enum Holds {
        THREADS,
        DATABASE_CONNECTIONS,
        CONNECTIONS
    }

    /** The names of a pool's metrics, and the label that names each pool of that kind. */
    public record Metrics(String busy, String max, String waiting, String label) {}

    private final String library;
    private final Holds holds;
    private final Pattern mark;
    private final String option;
    private final @Nullable String springProperty;
    private final @Nullable Metrics metrics;

    KnownPool(
            String library,
            Holds holds,
            String mark,
            String option,
            @Nullable String springProperty,
            @Nullable Metrics metrics) {
        this.library = library;
        this.holds = holds;
        this.mark = Pattern.compile(mark);
        this.option = option;
        this.springProperty = springProperty;
        this.metrics = metrics;
    }

    public String library() {
        return library;
    }

    public Holds holds() {
        return holds;
    }

    /**
     * For a pool of threads, whether this is its name or a frame that its threads run in. For a pool of connections, whether
     * this is the frame in which callers wait for one.
     */
    public boolean isMarkedBy(String nameOrFrame) {
        return mark.matcher(nameOrFrame).matches();
    }

    /** The setting that gives its size: the property that Spring Boot has for it, or else the library's own name. */
    public String setting(boolean spring) {
        return spring && springProperty != null ? springProperty : option;
    }

    /** Whether a Java system property can change that setting. */
    public boolean isSetByProperty(boolean spring) {
        return setting(spring).equals(springProperty);
    }

    public Optional<Metrics> metrics() {
        return Optional.ofNullable(metrics);
    }

    @JsonValue
    @Override
    public String toString() {
        return Words.of(this);
    }
}
