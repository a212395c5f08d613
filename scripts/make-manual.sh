#!/bin/sh
# make-manual.sh TSDB: prints the manual page, made from that program's own help.
set -eu
tsdb=$1

roff() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" | awk '
        /^Usage: / { print "\\fB" substr($0, 8) "\\fR"; print ".PP"; next }
        /^Options:/ { part = "options"; next }
        /^Examples:/ { print ".PP\n.RS\n.nf"; part = "examples"; next }
        /^$/ { next }
        part == "options" && /\\-\\-(db|help|version) / { next }
        part == "options" && /^ +\\-/ {
            sub(/^ +/, "")
            split($0, halves, /  +/)
            print ".TP\n\\fB" halves[1] "\\fR"
            if (halves[2] != "") print halves[2]
            next
        }
        { sub(/^ +/, ""); print "\\&" $0 }
        END { print ".fi\n.RE" }'
}

cat <<END
.TH TSDB 1 "" "$("$tsdb" --version | cut -d' ' -f1-2)"
.SH NAME
tsdb \- load profiler captures into SQLite, and tell what got slower
.SH SYNOPSIS
.B tsdb
[\fB\-\-db\fR \fIFILE\fR] \fICOMMAND\fR [\fIOPTION\fR...]
.SH DESCRIPTION
A \fIsession\fR is one SQLite file, which the sqlite3 shell can query. A \fIlayer\fR is one imported capture.
A \fIrun\fR is a label shared by the layers that measure one build, and a \fIrepeat\fR is one execution of it.
Every command takes \fB\-\-db\fR \fIFILE\fR, which names the session, and \fB\-\-help\fR.
.SH COMMANDS
END
for command in $("$tsdb" __complete ''); do
    echo ".SS $command"
    "$tsdb" "$command" --help | roff
done
cat <<'END'
.SH ENVIRONMENT
.TP
.B TSDB_DB
The session, unless \fB\-\-db\fR is given. The default is session.db.
.TP
.B TSDB_WAIT
Seconds to wait for a program that holds the session. The default is 600, and 0 does not wait.
.TP
.B TSDB_SYMBOLIZER_WAIT
Seconds to wait for an addr2line that says nothing. The default is 60.
.TP
.B COLUMNS
The width of reports that do not go to a terminal. The default is 120.
.SH EXIT STATUS
0 done, 1 failed, 2 wrong usage, 3 \fB\-\-fail\-above\fR tripped.
.SH SEE ALSO
.BR sqlite3 (1),
and the pages in share/doc/tsdb.
END
