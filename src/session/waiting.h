/* Waiting for another program's lock. SQLite's own timeout would wait in silence, and through Ctrl-C. */
#ifndef TSDB_SESSION_WAITING_H
#define TSDB_SESSION_WAITING_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *path;
    int seconds; /* The longest wait for one lock. */
    bool has_said;
    int64_t since_ms;
} Waiting;

/* For as long as $TSDB_WAIT says, or else long enough for a large import. */
Waiting waiting_for(const char *path);

/* SQLite's busy handler, with a Waiting as its context. */
int keep_waiting(void *context, int attempts);

#endif
