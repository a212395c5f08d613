#!/bin/sh
# demo.sh TSDB SESSION: imports the sample traces into a new session, and shows a verdict and a blame.
set -eu
tsdb=$1 samples=$(dirname "$0")
export TSDB_DB="$2"
rm -f "$TSDB_DB"

# The evidence, which follows the first blank line, is left for the reader to ask for.
show_answer() {
    printf '\n%s\n$ tsdb' "$1"
    shift
    printf ' %s' "$@"
    printf '\n'
    output=$("$tsdb" "$@")
    printf '%s\n' "$output" | sed '/^$/,$d'
}

import() {
    output=$("$tsdb" import "$@" 2>&1) || { printf '%s\n' "$output" >&2 && exit 1; }
}

import "$samples"/*.gz "$samples/xctrace" "$samples/databases"
import --run fused "$samples/fused"
import --run by-hand "$samples/by-hand"
import --run before "$samples/two-builds/before"
import --run after "$samples/two-builds/after"
printf 'The sample traces are now in %s. Each command below goes on to its evidence when you run it.\n' "$TSDB_DB"
show_answer 'What bounds a capture? This GPU trace is simulated; the rest are real recordings.' report simulated-cuda
show_answer 'What got slower, and is it real? Two builds of a C program under perf, five times each.' compare before after
show_answer 'Why? A network in PyTorch, with GELU as one op and then as several.' compare fused by-hand
printf '\nThe file is plain SQLite. Where does tsdb itself spend an import?\n'
sql="SELECT symbol, self / 1e6 AS self_ms FROM symbol_summary WHERE layer = 'tsdb-import' ORDER BY self DESC LIMIT 3"
printf '$ tsdb query "%s"\n' "$sql"
"$tsdb" query "$sql"
printf '\nNext: export TSDB_DB=%s, and try\n  %s layers\n  %s report --format html -o report.html\n' "$TSDB_DB" "$tsdb" "$tsdb"
