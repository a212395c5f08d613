/* The filters that report, compare, trend, export and query share. */
#ifndef TSDB_CLI_NARROWING_H
#define TSDB_CLI_NARROWING_H

#include "cli/command.h"
#include "session/session.h"

// clang-format off
#define FILTER_OPTIONS \
    {"pid", 0, VALUE_INTEGER, "N", FIELD(pid), "only this process"}, \
    {"process", 0, VALUE_TEXT, "NAME", FIELD(filter.process), "only the processes of this name"}, \
    {"tid", 0, VALUE_INTEGER, "N", FIELD(filter.tid), "only this thread"}, \
    {"thread", 0, VALUE_TEXT, "GLOB", FIELD(filter.thread), "only the threads whose names match"}, \
    {"step", 0, VALUE_INTEGER, "N", FIELD(filter.step), "only this profiler step"}, \
    {"from", 0, VALUE_TEXT, "TIME", FIELD(filter.from), "only from this time: 1.5s into the layer, or a start_ns"}, \
    {"to", 0, VALUE_TEXT, "TIME", FIELD(filter.to), "only up to this time"}, \
    {"focus", 0, VALUE_TEXT, "GLOB", FIELD(filter.focus), "only what lies under a matching function, op or annotation"}, \
    {"ignore", 0, VALUE_TEXT, "GLOB", FIELD(filter.ignore), "leave out what lies under one"}
// clang-format on

/* Which layers a command reads, and in which of them the filters must find something. */
typedef enum {
    READS_UNFILTERED, /* It takes no filters. */
    READS_LAYER,      /* Its one operand. */
    READS_OPERANDS,   /* Each operand; with none, any layer. */
    READS_REPEATS,    /* Each repeat of its operands; with none, of every run. */
    READS_EVERYTHING, /* Any layer. It reads the user's own tables too. */
} Reach;

/* Does nothing if the call has no filter. Otherwise narrows the session, and says how in `sentence`. */
bool narrow_for_call(Session *session, const Call *call, Reach reach, Buffer *sentence, Error *error);

#endif
