/* Waiting for another program's lock, for as long as that program is seen to be at work. */
#ifndef TSDB_SESSION_WAITING_H
#define TSDB_SESSION_WAITING_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    const char *path;
    int seconds; /* How long to wait without a sign of progress. */
    bool has_said, has_file;
    int file; /* For asking who holds the lock. */
    pid_t holder;
    int64_t since_ms, size, holders_time_ms;
} Waiting;

/* For as long as $TSDB_WAIT says. */
Waiting waiting_for(const char *path);

/* SQLite's busy handler, with a Waiting as its context. */
int keep_waiting(void *context, int attempts);

/* Call it only once SQLite has closed the file, whose locks this would drop. */
void waiting_finish(Waiting *waiting);

#endif
