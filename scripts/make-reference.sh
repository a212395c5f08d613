#!/bin/sh
# Prints docs/reference.md from the comments in schema/, which are also what .schema shows.
set -eu
cat <<'END'
# Tables and views

Made from the comments in `schema/` by `scripts/make-reference.sh`. In the sqlite3 shell, `.schema NAME` shows the same.

- Views start with `layer` (the name) and `layer_id`. Filter on either, and other layers cost nothing.
- Times are integer nanoseconds on the capture's own clock, unless a column's name gives another unit.
- Percentiles are nearest-rank. A median averages the two middle values. A sum or union of nothing is 0.
- Names that start with `_` are private, and may change. All others stay.
END
describe() {
    printf '\n## %s\n' "$1"
    shift
    awk '
        function escaped(text) { gsub(/</, "\\&lt;", text); gsub(/\*/, "\\*", text); return text }
        /^CREATE (TABLE|VIEW) [^_]/ { printf "\n### %s\n\n", $3; inside = 1; columns = 0; next }
        /^\)/ { inside = 0 }
        inside && match($0, /-- /) {
            comment = escaped(substr($0, RSTART + 3))
            if ($1 == "--") { print comment; next }
            if (!columns++) print "\n| column | meaning |\n|---|---|"
            sub(/,$/, "", $1)
            print "| `" $1 "` | " comment " |"
        }' "$@"
}
export LC_ALL=C
describe Views schema/views/*/*.sql
describe Tables schema/tables.sql
