#!/bin/sh
# Regenerates the committed stubs, the example's too, so that a build needs no Thrift compiler.
# Needs compiler 0.22 or later: stubs from 0.17 do not compile against libthrift 0.25.
set -eu
cd "$(dirname "$0")/.."
for idl in idl/src/main/thrift/bench.thrift example/src/main/thrift/shop.thrift example/orders/services/src/main/thrift/stock.thrift; do
  "${THRIFT:-thrift}" -recurse --gen java:generated_annotations=suppress -out "${idl%/src/*}/src/main/java" "$idl"
done
