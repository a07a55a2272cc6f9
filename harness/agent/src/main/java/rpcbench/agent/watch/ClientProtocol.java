package rpcbench.agent.watch;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The protocols whose client libraries can be told from a stack, with the usual ports and programs of their servers. */
enum ClientProtocol {
    POSTGRESQL("org\\.postgresql\\..*", "5432|postgres|postmaster|pgbouncer"),
    MYSQL("(com\\.mysql|org\\.mariadb)\\..*", "3306|mysqld|mariadbd"),
    ORACLE("oracle\\.jdbc\\..*", "1521"),
    SQL_SERVER("com\\.microsoft\\.sqlserver\\..*", "1433|sqlservr"),
    REDIS("(redis\\.clients|io\\.lettuce|org\\.redisson)\\..*", "6379|redis-server|valkey-server"),
    MONGODB("com\\.mongodb\\..*", "27017|mongo[ds]"),
    KAFKA("org\\.apache\\.kafka\\.clients\\..*", "9092"),
    ZOOKEEPER("org\\.apache\\.zookeeper\\.ClientCnxn.*", "2181"),
    NACOS("com\\.alibaba\\.nacos\\.client\\..*", "8848|9848"),
    DUBBO("org\\.apache\\.dubbo\\.rpc\\.AsyncRpcResult\\.get|com\\.alibaba\\.dubbo\\..*DefaultFuture\\.get", "2088\\d"),
    THRIFT("org\\.apache\\.thrift\\.TServiceClient\\..*", ""),
    GRPC("io\\.grpc\\.stub\\.ClientCalls\\..*", ""),
    HTTP(
            "(sun\\.net\\.www|jdk\\.internal\\.net\\.http|okhttp3|org\\.apache\\.(http|hc)|org\\.springframework\\.http\\.client)\\..*",
            "80|443");

    private final Pattern frame;
    private final Pattern server;

    ClientProtocol(String frame, String server) {
        this.frame = Pattern.compile(frame);
        this.server = Pattern.compile(server);
    }

    /** That of the innermost of these frames that belongs to a client. */
    static Optional<ClientProtocol> of(List<String> frames) {
        return frames.stream()
                .flatMap(frame -> Stream.of(values())
                        .filter(protocol -> protocol.frame.matcher(frame).matches()))
                .findFirst();
    }

    /** Empty if neither the port nor the program is a usual one. */
    static Optional<ClientProtocol> servedBy(int port, @Nullable String program) {
        return Stream.concat(Stream.ofNullable(program), Stream.of(String.valueOf(port)))
                .flatMap(sign -> Stream.of(values())
                        .filter(protocol -> protocol.server.matcher(sign).matches()))
                .findFirst();
    }

    boolean isJdbc() {
        return this == POSTGRESQL || this == MYSQL || this == ORACLE || this == SQL_SERVER;
    }
}
