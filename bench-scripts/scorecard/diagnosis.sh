# shellcheck shell=bash disable=SC2154
# Which tier and which setting limit the chain?

# diagnose ROUTE [FLAG]...: loads the started example's gateway, and watches all four tiers. Sets diagnosis.
diagnose() {
  local tier pids=()
  for tier in gateway:Gateway orders:OrderApplication stock:StockServer; do
    pids+=(--pid "${tier%:*}=$(sed -n "s/.*Starting ${tier#*:} .* PID \([0-9]*\) .*/\1/p" example.log)")
  done
  pids+=(--pid "postgres=$(sed -n 's/.*\[\([0-9]*\)\] LOG: *database system is ready to accept.*/\1/p' example.log)")
  "$rpcbench" load "$gateway_url/$1" --var id=random:1..2000 --warmup 60s "${pids[@]}" --json load.json "${@:2}"
  diagnosis=$(jq -r .diagnosis load.json)
}

# names TIER TEXT: the first limit is in that tier, and the diagnosis holds the text.
names() {
  judge "$diagnosis" "$(jq --arg tier "$1" --arg text "$2" \
    '(.findings | map(select(.tier and .id != "not-warm"))[0].tier == $tier) and (.diagnosis | contains($text))' load.json)"
}

# Makes the example run its calls on virtual threads. JAVA21_HOME is a JDK of version 21 or later.
use_virtual_threads() {
  export JAVA_OPTS=-Dspring.threads.virtual.enabled=true
  chain_java=${JAVA21_HOME:?set JAVA21_HOME to a JDK of version 21 or later}
}

chain() {
  JAVA_HOME=${chain_java:-${JAVA_HOME:-}} example "$@"
}

row_diagnose_small_pool() {
  chain --orders.pool=2 --orders.remote-call-in-transaction=true --stock.delay=20ms
  diagnose 'orders/{{id}}' -c 32
  names orders 'all 2 of HikariCP'
}

row_diagnose_stock_threads() {
  chain --stock.threads=4 --orders.remote-call-in-transaction=true --stock.delay=20ms
  diagnose 'orders/{{id}}' -c 32
  names stock 'all 4 '
}

row_diagnose_missing_index() {
  chain --orders.missing-index=true
  diagnose 'customers/{{id}}/orders' -c 32
  names postgres OrderStore.latest
}

row_diagnose_healthy() {
  chain
  diagnose 'orders/{{id}}' --rate 50
  judge "$diagnosis" "$(jq '.diagnosis | startswith("No limit was found")' load.json)"
}

row_diagnose_small_pool_virtual() {
  use_virtual_threads
  row_diagnose_small_pool
}

row_diagnose_stock_threads_virtual() {
  use_virtual_threads
  row_diagnose_stock_threads
}

row_diagnose_missing_index_virtual() {
  use_virtual_threads
  row_diagnose_missing_index
}

# The example needs Java 17, so this row has a service of its own. JAVA8_HOME is a JDK 8.
row_diagnose_java_8() {
  cat >Shop.java <<'JAVA'
public class Shop {
    public static void main(String[] arguments) throws Exception {
        com.sun.net.httpserver.HttpServer server = com.sun.net.httpserver.HttpServer.create(
                new java.net.InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])), 100);
        server.setExecutor(java.util.concurrent.Executors.newFixedThreadPool(4));
        server.createContext("/", exchange -> {
            java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
            exchange.getRequestBody().close();
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
    }
}
JAVA
  "${JAVA8_HOME:?set JAVA8_HOME to a JDK 8}/bin/javac" Shop.java
  "$rpcbench" load "'$JAVA8_HOME/bin/java' -cp . Shop {{port}}" --url 'http://127.0.0.1:{{port}}/' -c 32 --json load.json
  judge "$(jq -r .diagnosis load.json)" "$(jq '.diagnosis | startswith("All 4 ")' load.json)"
}
