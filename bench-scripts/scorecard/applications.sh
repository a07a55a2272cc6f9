# shellcheck shell=bash disable=SC2034,SC2154
# The applications that the rows ask about.

# Builds the example. Sets start, its script; api, the flags for its interface; and find_orders, those for random orders.
use_example() {
  start=$checkout/example/orders/start
  "$start" build
  api=(--api-jar "$checkout/example/orders/api/target/orders-api.jar" --interface rpcbench.example.orders.api.OrderService)
  find_orders=("${api[@]}" --method find --var id=random:1..20000 --data '[{{id}}]')
}

# A port below those that the system gives to clients, on which nothing listens.
free_port() {
  local port
  while port=$((10000 + RANDOM % 20000)) && (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do :; done
  echo "$port"
}

# example TIER... [--PROPERTY=VALUE]...: starts two or more tiers on free ports, until the row ends.
# Sets orders_address, stock_address and gateway_url, and for a started order service, orders_pid.
# Also sets orders_command, which starts another order service on {{port}}, in front of this database and stock service.
example() {
  local orders stock gateway database
  orders=$(free_port) stock=$(free_port) gateway=$(free_port)
  : >example.log
  "$start" "--database.port=$(free_port)" "--orders.port=$orders" "--stock.port=$stock" "--gateway.port=$gateway" "$@" >example.log 2>&1 &
  until grep -q '^all ready' example.log; do
    kill -0 $! 2>/dev/null || { tail -n 20 example.log && exit 1; }
    sleep 0.5
  done
  orders_address=127.0.0.1:$orders stock_address=127.0.0.1:$stock gateway_url=http://127.0.0.1:$gateway
  orders_pid=$(sed -n 's/.*Starting OrderApplication .* PID \([0-9]*\) .*/\1/p' example.log)
  database=$(sed -n 's/^database ready on //p' example.log)
  orders_command="'$start' orders --orders.port={{port}} --orders.stock=$stock_address ${database:+"'--orders.database=$database'"}"
}

# Fetches Zipkin, which this project did not write. Sets zipkin_command, which starts it on {{port}},
# and post_spans, the flags that send it a new trace in each request.
use_zipkin() {
  mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
    -Dartifact=io.zipkin:zipkin-server:3.5.1:jar:exec -DoutputDirectory="$PWD"
  zipkin_command="java -Xmx512m -jar '$PWD/zipkin-server-3.5.1-exec.jar' --zipkin.storage.mem.max-spans=10000"
  zipkin_command+=" '--armeria.ports[0].ip=127.0.0.1' '--armeria.ports[0].protocols[0]=http' --armeria.ports[0].port={{port}}"
  post_spans=(--url 'http://127.0.0.1:{{port}}/api/v2/spans' --var id=sequence:1000000000000000
    --data '[{"traceId": "{{id}}", "id": "{{id}}", "name": "find", "timestamp": {{id}}, "localEndpoint": {"serviceName": "shop"}}]')
}
