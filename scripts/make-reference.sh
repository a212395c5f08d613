#!/bin/sh
# Prints docs/reference.md from the comments in schema/, which are also what .schema shows.
set -eu
cat <<'END'
# Tables and views

Made from the comments in `schema/` by `scripts/make-reference.sh`. In the sqlite3 shell, `.schema NAME` shows the same.

- The view `contents` lists all of them in the same order, with the question that each answers.
- Most views start with `layer` (the name) and `layer_id`. Filter on either, and other layers cost nothing.
- Times are integer nanoseconds on the capture's own clock, unless a column's name gives another unit.
- Percentiles are nearest-rank. A median averages the two middle values. A sum or union of nothing is 0.
- Names that start with `_` are private, and may change. All others stay.
END
export LC_ALL=C
# The first awk puts each line behind its place in `contents`, by which they are then sorted.
awk -v quote="'" '
    function escaped(text) { gsub(/</, "\\&lt;", text); gsub(/\*/, "\\*", text); return text }
    function list(name, values, fields) {
        gsub(quote quote, "\001", values)
        split(values, fields, quote)
        gsub("\001", quote, fields[4])
        place[name] = (fields[5] ~ /1/ ? "0\tStart here\t" : "1\tTopic: " fields[2] "\t") fields[2] " " name
        question[name] = escaped(fields[4])
    }
    function add(line) { print place[name] "\t" line }
    /^-- contents: / { values = $0 }
    FILENAME ~ /contents.sql$/ && $1 ~ "^[(]" quote { split($1, words, quote); list(words[2], substr($0, index($0, ","))) }
    /^CREATE (TABLE|VIEW) [^_]/ {
        name = $3; inside = 1; columns = 0
        if ($2 == "VIEW") list(name, values)
        add(""); add("### " name); add(""); add("*" question[name] "* (" tolower($2) ")"); add("")
        next
    }
    /^\)/ { inside = 0 }
    inside && match($0, /-- /) {
        comment = escaped(substr($0, RSTART + 3))
        if ($1 == "--") { add(comment); next }
        if (!columns++) { add(""); add("| column | meaning |"); add("|---|---|") }
        sub(/,$/, "", $1)
        add("| `" $1 "` | " comment " |")
    }' schema/views/*/*.sql schema/tables.sql |
    sort -s -t "$(printf '\t')" -k1,3 |
    awk -F '\t' '$2 != heading { heading = $2; print "\n## " heading } { print $4 }'
