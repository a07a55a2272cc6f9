package rpcbench.report;

import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** The parts of a {@link ClientSnippets} class that put many calls on one connection, which libthrift has no client for. */
final class MultiplexedSnippet {
    private static final String MEMBERS = """
            // The measured client worked in the same way, but on Netty. This one may use more CPU for a call.
            private final Connection[] connections = new Connection[%d];
            private int lastId;
            <T> T %s(Call<T> call) throws Exception {
                int id;
                Connection connection;
                synchronized (this) {
                    id = ++lastId;
                    int index = Math.floorMod(id, connections.length);
                    if (connections[index] == null || connections[index].socket.isClosed()) connections[index] = new Connection();
                    connection = connections[index];
                }
                return connection.call(id, call);
            }
            """;

    private static final String CONNECTION = """
            private final class Connection {
                private final Socket socket = new Socket();
                private final BlockingQueue<byte[]> requests = new LinkedBlockingQueue<>(/* capacity= */ 10_000);
                private final Map<Integer, CompletableFuture<byte[]>> waiting = new ConcurrentHashMap<>();
                Connection() { start(this::writeRequests); }
                // Gives the call an id of its own, and shows the generated client the id that it expects.
                <T> T call(int id, Call<T> call) throws TException {
                    var request = new TMemoryBuffer(/* size= */ 1024);
                    return call.on(new %1$s(request) {
                        private TMessage sent;
                        @Override public void writeMessageBegin(TMessage message) throws TException {
                            sent = message;
                            super.writeMessageBegin(new TMessage(message.name, message.type, id));
                        }
                        @Override public void writeMessageEnd() throws TException {
                            byte[] bytes = Arrays.copyOf(request.getArray(), request.length());
                            trans_ = new TMemoryInputTransport(send(id, bytes, sent.type == TMessageType.ONEWAY));
                        }
                        @Override public TMessage readMessageBegin() throws TException {
                            TMessage message = super.readMessageBegin();
                            return new TMessage(message.name, message.type, sent.seqid);
                        }
                    });
                }
                private byte[] send(int id, byte[] request, boolean oneWay) throws TException {
                    var reply = new CompletableFuture<byte[]>();
                    waiting.put(id, reply);
                    try {
                        if (socket.isClosed() || !requests.offer(request)) throw new TTransportException("cannot send");
                        return oneWay ? new byte[0] : reply.get(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
                    } catch (InterruptedException | ExecutionException | TimeoutException e) {
                        if (e instanceof InterruptedException) Thread.currentThread().interrupt();
                        throw new TTransportException(e);
                    } finally {
                        waiting.remove(id);
                    }
                }
                private Void writeRequests() throws Exception {
                    socket.connect(new InetSocketAddress(host, port), TIMEOUT_MILLIS);
                    socket.setTcpNoDelay(true);
                    start(this::readReplies);
                    var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 1 << 16));
                    while (!socket.isClosed()) {
                        for (byte[] request = requests.poll(1, TimeUnit.SECONDS); request != null; request = requests.poll()) {
                            out.writeInt(request.length);
                            out.write(request);
                        }
                        out.flush();
                    }
                    return null;
                }
                private Void readReplies() throws Exception {
                    var in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
                    while (true) {
                        int length = in.readInt();
                        if (length > TConfiguration.DEFAULT_MAX_FRAME_SIZE) throw new IOException("a frame is too large");
                        byte[] reply = new byte[length];
                        in.readFully(reply);
                        var caller = waiting.get(new %1$s(new TMemoryInputTransport(reply)).readMessageBegin().seqid);
                        if (caller != null) caller.complete(reply); // A late reply has no caller, and is dropped.
                    }
                }
                private void start(Callable<Void> work) {
                    Thread thread = new Thread(() -> {
                        try (socket) {
                            work.call();
                        } catch (Exception e) {
                            waiting.values().forEach(caller -> caller.completeExceptionally(e));
                        }
                    }, "thrift-connection");
                    thread.setDaemon(true);
                    thread.start();
                }
            }
            """;

    private MultiplexedSnippet() {}

    static String members(Settings cell, String method) {
        return MEMBERS.formatted(cell.get(Keys.CONNECTIONS), method);
    }

    static String connection(Settings cell) {
        return CONNECTION.formatted(ServerSnippets.protocol(cell));
    }
}
