/* The lines of a log as the program wrote them: before a terminal wrapped them inside a frame, and before rsyslog
 * folded those that repeat. */
#ifndef TSDB_IMPORT_STALLS_LINES_H
#define TSDB_IMPORT_STALLS_LINES_H

#include "base/input.h"

/* Zero-initialise all but the input. */
typedef struct {
    Input *input;
    int64_t number; /* Of the line last given. */

    Buffer line, ahead, scratch;
    bool started, has_ahead;
    int64_t repeats_left;
} LogLines;

/* The line is valid until the next call. False at the end. */
bool log_lines_next(LogLines *lines, Text *line);
void log_lines_free(LogLines *lines);

#endif
