package rpcbench.model.service;

import static rpcbench.core.Endpoint.Scheme.DUBBO;
import static rpcbench.core.Endpoint.Scheme.GRPC;
import static rpcbench.core.Endpoint.Scheme.HTTP;
import static rpcbench.core.Endpoint.Scheme.HTTPS;
import static rpcbench.core.Endpoint.Scheme.THRIFT;
import static rpcbench.core.Endpoint.Scheme.TRI;
import static rpcbench.core.Endpoint.Scheme.WS;
import static rpcbench.core.Endpoint.Scheme.WSS;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;

/** The options of a target. Each is a key in a plan, and most are flags too. */
public enum TargetKey {
    URL(Form.TEXT, "", ""),
    NAME(Form.TEXT, "", ""),
    WEIGHT(Form.TEXT, "", ""),
    PATH(Form.TEXT, "", "", HTTP, HTTPS),
    PROTOCOL(Form.TEXT, "", "", THRIFT, HTTP, HTTPS),
    JAR(Form.FILE, "", ""),
    SERVICE(Form.TEXT, "", ""),
    CLASS(Form.TEXT, "", ""),
    PID(Form.TEXTS, "--pid", "watch a process, to say why the service is slow: PID, auto, or NAME=PID for each tier"),
    METRICS(
            Form.TEXTS,
            "--metrics",
            "read the service's Prometheus metrics, to say why it is slow: URL, or NAME=URL for each tier"),
    COMMAND(Form.TEXT, "", ""),
    FOLDER(Form.TEXT, "", ""),
    PLAN_FOLDER(Form.TEXT, "", ""),
    ENV(Form.TEXTS, "", ""),
    DEPENDENCIES(Form.TEXTS, "", ""),
    READY(Form.TEXT, "", ""),
    PROVIDER_PORT(Form.TEXT, "", ""),
    START_TIMEOUT(
            Form.TEXT, "--start-timeout", "how long a started service may take until a request succeeds. Default: 2m"),
    METHOD(Form.TEXT, "-X --method", "Service.name, or an HTTP method", HTTP, HTTPS, THRIFT, DUBBO, TRI, GRPC),
    DATA(
            Form.TEXT,
            "--data",
            "the arguments as JSON, or a body; @FILE reads it, and @FILE.jsonl cycles through its lines"),
    DATA_BASE64(Form.TEXT, "", "", HTTP, HTTPS),
    EXPECT(
            Form.TEXTS,
            "--expect",
            "what every reply must hold: /json/pointer=value, /pointer!=value, '/pointer in a,b' or 'contains TEXT'"),
    EXPECT_EXCEPTION(
            Form.TEXTS,
            "--expect-exception",
            "the exceptions or gRPC statuses that are good answers, such as NotFound",
            THRIFT,
            DUBBO,
            TRI,
            GRPC,
            HTTP,
            HTTPS),
    COUNT_BY(Form.TEXT, "--count-by", "count and time the replies by the value at this JSON pointer, such as /code"),
    VARS(
            Form.TEXTS,
            "--var",
            "NAME=KIND fills {{NAME}} in each request: sequence:1, uuid, random:1..1000, zipf:1..1000, now or env:VARIABLE"),
    SEED(Form.TEXT, "--seed", "gives the same random values of --var each time"),
    CALLS(Form.FILE, "--calls", "send the calls in this file, in order; the record command writes one"),
    ONLY(Form.TEXTS, "--only", "send only the calls with these names, such as find,list or GET"),
    REPLACE(
            Form.TEXTS,
            "--replace",
            "/json/pointer={{NAME}} or ?parameter={{NAME}} puts a variable in that field of each call"),
    OUTCOME(Form.TEXT, "", ""),
    CSV(Form.FILE, "--csv", "each column fills {{its name}}, with one row for each request"),
    CSV_ONCE(Form.SWITCH, "--csv-once", "use no row twice, and end the load when the rows run out"),
    CSV_ENCODING(Form.TEXT, "--csv-encoding", "the encoding of --csv, such as GBK or windows-1252. Default: UTF-8"),
    SETUP(Form.FILE, "--setup", "a saved curl command that is sent before the load, such as a login"),
    CAPTURE(
            Form.TEXTS,
            "--capture",
            "NAME=/json/pointer fills {{NAME}} with that part of the reply to --setup; so do NAME=header:HEADER and NAME=cookie:COOKIE"),
    SETUP_EVERY(Form.TEXT, "--setup-every", "repeat --setup at this interval, such as 5m"),
    EXPECT_STATUS(
            Form.TEXTS,
            "--expect-status",
            "the HTTP statuses that are ok, such as 200,404 or 3xx. Default: 2xx",
            HTTP,
            HTTPS),
    IDL(Form.FILE, "--idl", "the service's Thrift IDL; with an HTTP URL, for Thrift over HTTP", THRIFT, HTTP, HTTPS),
    INCLUDE(Form.FOLDERS, "--include", "a folder in which to look for included IDL files", THRIFT, HTTP, HTTPS),
    TRANSPORT(Form.TEXT, "--transport", "framed or buffered. Default: framed", THRIFT),
    SASL(Form.TEXT, "--sasl", "USER:PASSWORD, for a Thrift server behind SASL PLAIN", THRIFT),
    MULTIPLEX(Form.TEXT, "--multiplex", "the service's name in a TMultiplexedProcessor", THRIFT, HTTP, HTTPS),
    INTERFACE(Form.TEXT, "--interface", "the Dubbo interface to call", DUBBO, TRI),
    API_JAR(
            Form.FILES,
            "--api-jar",
            "a jar with that interface or its types, for typed calls in place of generic ones",
            DUBBO,
            TRI),
    TYPES(Form.TEXTS, "--types", "its method's parameter types, such as long,java.lang.String", DUBBO, TRI),
    GROUP(Form.TEXT, "--group", "its group", DUBBO, TRI),
    VERSION(Form.TEXT, "--version", "its version", DUBBO, TRI),
    ATTACHMENTS(Form.TEXTS, "--attachment", "KEY=VALUE, sent with each Dubbo call", DUBBO, TRI),
    SHARED_CONNECTIONS(
            Form.TEXT,
            "--shared-connections",
            "how many connections to each server the callers share. Default: one for each thread",
            DUBBO,
            TRI,
            GRPC),
    DESCRIPTOR_SET(Form.FILE, "--descriptor-set", "protoc's descriptor set, in place of server reflection", GRPC),
    HEADERS(Form.TEXTS, "-H --header", "'Name: value', or @FILE with one a line", HTTP, HTTPS, WS, WSS, GRPC),
    MESSAGE_TYPE(
            Form.TEXT,
            "--message-type",
            "text or binary. Default: text, if the data is UTF-8 with no control characters",
            WS,
            WSS),
    HTTP2(Form.SWITCH, "--http2", "speak HTTP/2", HTTP, HTTPS),
    CURL(Form.FILE, "--curl", "a saved curl command, in place of the URL. It is parsed, never run", HTTP, HTTPS),
    TLS(Form.SWITCH, "--tls", "use TLS, where the scheme does not say", THRIFT, DUBBO, TRI, GRPC),
    CACERT(Form.FILE, "--cacert", "trust the certificates in this PEM file, and not the JDK's"),
    CERT(Form.FILE, "--cert", "the client's certificate and its chain, in a PEM file"),
    KEY(Form.FILE, "--key", "its private key, in a PEM file. Default: the file of --cert"),
    INSECURE(Form.SWITCH, "--insecure", "do not verify the server's certificate");

    /** What a key takes. */
    public enum Form {
        TEXT,
        TEXTS,
        FILE,
        FILES,
        FOLDERS,
        SWITCH
    }

    private final Form form;
    private final String flags;
    private final String help;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Endpoint.Scheme> schemes;

    TargetKey(Form form, String flags, String help, Endpoint.Scheme... schemes) {
        this.form = form;
        this.flags = flags;
        this.help = help;
        this.schemes = List.of(schemes.length == 0 ? Endpoint.Scheme.values() : schemes);
    }

    public Form form() {
        return form;
    }

    public boolean isRepeatable() {
        return form == Form.TEXTS || form == Form.FILES || form == Form.FOLDERS;
    }

    /** Whether its values are paths. */
    public boolean isPath() {
        return form == Form.FILE || form == Form.FILES || form == Form.FOLDERS;
    }

    /** Empty for a key that only a plan has. */
    public List<String> flags() {
        return flags.isEmpty() ? List.of() : List.of(flags.split(" "));
    }

    public String help() {
        return help;
    }

    /** A registry stands for Dubbo providers, and takes what they take. */
    public boolean suits(Endpoint.Scheme scheme) {
        return schemes.contains(scheme.isRegistry() && schemes.contains(DUBBO) ? DUBBO : scheme);
    }

    List<Endpoint.Scheme> schemes() {
        return Arrays.stream(Endpoint.Scheme.values()).filter(this::suits).toList();
    }

    /** Whether it says how to start or watch the service, and nothing about the requests. */
    public boolean isOfProcess() {
        return EnumSet.of(PID, METRICS, COMMAND, FOLDER, PLAN_FOLDER, ENV, DEPENDENCIES, READY, START_TIMEOUT)
                .contains(this);
    }

    /** Whether each method of a mix may have its own. */
    public boolean isOfMethod() {
        return EnumSet.of(
                        NAME,
                        WEIGHT,
                        PATH,
                        METHOD,
                        DATA,
                        DATA_BASE64,
                        EXPECT,
                        EXPECT_STATUS,
                        EXPECT_EXCEPTION,
                        COUNT_BY,
                        OUTCOME,
                        MULTIPLEX,
                        INTERFACE,
                        GROUP,
                        VERSION,
                        TYPES,
                        ATTACHMENTS,
                        HEADERS)
                .contains(this);
    }

    @JsonValue
    @Override
    public String toString() {
        return Words.of(this);
    }
}
