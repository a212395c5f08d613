/* The line that opens a sample, in the order in which perf's builtin-script.c prints it:
 * [COMM] [PID/]TID [[CPU]] [MISC] [DATE CLOCK] [TIME:] [PERIOD] EVENT: [REST] */
#ifndef TSDB_IMPORT_PERF_OPENING_H
#define TSDB_IMPORT_PERF_OPENING_H

#include "base/text.h"

#define SIDE_RECORD "PERF_RECORD_"

/* What is not there is empty. */
typedef struct {
    Text comm, ids, cpu, seconds, fraction, period, event;
    Text rest;             /* With the blanks before it, since the width of a field tells what it is. */
    bool has_other_fields; /* MISC, or the time of day. */
    bool is_unusual;       /* It needs the rule "header" of _revisions. */
} Opening;

/* A side record's name counts as its event. */
bool parse_opening(Text line, Opening *opening);

/* False if it is out of range. */
bool parse_opening_time(const Opening *opening, int64_t *ns);

/* The columns that a word takes up, with the blanks between it and `before`. */
static inline size_t field_width(Text before, Text word) {
    return (size_t)(word.bytes - before.bytes) + word.length - before.length;
}

#endif
