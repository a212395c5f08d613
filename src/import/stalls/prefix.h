/* What a log collector put before a message: syslog, journald, docker, grep or a test harness. */
#ifndef TSDB_IMPORT_STALLS_PREFIX_H
#define TSDB_IMPORT_STALLS_PREFIX_H

#include "base/buffer.h"

typedef struct {
    bool is_known, has_year, has_fraction;
    uint8_t month, day;
    int16_t year;
    int64_t ms; /* Since 1970, in UTC if there is a zone. With no year, from 1970. */
} Moment;

typedef struct {
    Moment at;
    Text clock; /* As written, with any fraction and zone. */
} Stamp;

typedef struct {
    Stamp stamp;
    Text host, pid;
    Text file; /* From grep, which may have merged the logs of several hosts. */
} Prefix;

/* The last time in `text`. If there is one, *after is what follows it. */
Stamp find_stamp(Text text, Text *after);

/* Adds the stamp in ISO 8601. */
void format_stamp(const Stamp *stamp, Buffer *out);

/* Follows a log whose stamps have no year across New Year and leap days, in either direction. Zero-initialise it. */
typedef struct {
    Moment last;
    int64_t days;
    bool has_moved;
} Calendar;

/* Give it each stamp in the order of the log's lines. */
void place_in_year(Calendar *calendar, Moment *at);

Prefix parse_prefix(Text text);

/* Fills in what `prefix` lacks from the other members of a JSON log record, as docker and journalctl write them. */
enum { ISO_TIME_SIZE = 48 }; /* The stamp may point into `iso`. */
void complete_from_record(Prefix *prefix, Text record, char iso[ISO_TIME_SIZE]);

#endif
