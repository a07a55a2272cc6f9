#!/bin/sh
# Regenerates the committed stubs, so that a build needs no Thrift compiler.
# Needs compiler 0.22 or later: stubs from 0.17 do not compile against libthrift 0.25.
set -eu
cd "$(dirname "$0")"
"${THRIFT:-thrift}" --gen java:generated_annotations=suppress -out src/main/java src/main/thrift/bench.thrift
