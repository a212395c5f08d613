#!/bin/sh
# demo.sh TSDB SESSION: imports the sample traces into a new session, reports on them, and compares two runs.
set -eu
tsdb=$1 samples=$(dirname "$0")
export TSDB_DB="$2"
rm -f "$TSDB_DB"

show() {
    printf '\n$ tsdb %s\n' "$*"
    "$tsdb" "$@"
}

show import "$samples"/*.gz "$samples/xctrace" "$samples/databases"
show import --run fused "$samples/fused"
show import --run by-hand "$samples/by-hand"
show report simulated-cuda
show report --top 3 tsdb-import clang-compile node-timers simulated-gpu-intervals simulated-metal simulated-etw simulated-stalls
printf '\nThe session is %s. The runs below are real recordings of one network, with GELU as one op and as several.\n' "$TSDB_DB"
show compare fused by-hand
