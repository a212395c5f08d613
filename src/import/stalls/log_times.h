/* What the stamps of all a log's lines say: how long it lasts, and which way it runs. */
#ifndef TSDB_IMPORT_STALLS_LOG_TIMES_H
#define TSDB_IMPORT_STALLS_LOG_TIMES_H

#include "import/stalls/prefix.h"
#include "layer/layer.h"

typedef struct {
    Calendar calendar;
    int64_t first_ms[2], last_ms[2]; /* Of any line, for stamps without a year and with one. */
    int64_t last_line_ms, order; /* The order rises with each step forward in time, and falls with each step back. */
    Buffer lone_stamp;           /* The last line, if it was nothing but a time. */
    Buffer last_stamped_text;
} LogTimes;

#define NO_LOG_TIMES ((LogTimes){.first_ms = {INT64_MAX, INT64_MAX}, .last_ms = {INT64_MIN, INT64_MIN}})

/* Every line's time counts towards the log's length. One that opens with the last stamp again adds nothing. */
void note_time(LogTimes *times, Text line);

/* Log viewers put a message's time on the line before it. */
void note_lone_stamp(LogTimes *times, Text line);

/* Widens the layer's time range to the log's. `first_report` may be NULL. */
void cover_log(const LogTimes *times, const Moment *first_report, Layer *layer);

void log_times_free(LogTimes *times);

#endif
