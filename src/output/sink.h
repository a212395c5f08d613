/* Where results go: standard output, or a file that appears whole or not at all. */
#ifndef TSDB_OUTPUT_SINK_H
#define TSDB_OUTPUT_SINK_H

#include "base/buffer.h"
#include "base/error.h"

typedef struct {
    Buffer text; /* Writers add to this, and call sink_flush now and then. */
    int file;
    const char *path; /* NULL for standard output. */
    Buffer temporary, target;
    const char *narrowed; /* A sentence on the filters behind this output, or NULL. */
    int failure;          /* The errno of the first write that failed. */
} Sink;

Sink sink_for_standard_output(void);

/* NULL or "-" is standard output. Refuses a session's file, so call it before opening one. Close the sink even when
 * this fails. */
bool sink_open(Sink *sink, const char *path, Error *error);

/* Writes the text out now, so that it comes before a message. */
void sink_write_out(Sink *sink);

/* Writes the text out once there is plenty. False when nothing more can be written, which sink_close explains. */
bool sink_flush(Sink *sink);

/* If `ok`, writes the rest and puts the file in place; otherwise removes it. A closed pipe is no failure. */
bool sink_close(Sink *sink, bool ok, Error *error);

/* For the account of a change: once that has landed, a failure to tell of it is no failure of the command. */
void sink_close_after_change(Sink *sink, bool has_landed);

/* The terminal's width in columns, or 0 if the sink is not a terminal. */
size_t sink_width(const Sink *sink);

#endif
