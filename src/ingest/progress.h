/* A progress bar on standard error, shown only on a terminal. Any thread may advance it. */
#ifndef TSDB_INGEST_PROGRESS_H
#define TSDB_INGEST_PROGRESS_H

#include <pthread.h>

#include "base/source.h"

typedef struct {
    pthread_mutex_t lock;
    bool enabled, visible, paused;
    int64_t done, total; /* Bytes; no total if there is a pipe among the inputs. */
    int64_t drawn_at_ms;
} Progress;

void progress_start(Progress *progress, int64_t total);
ReadObserver progress_observer(Progress *progress);
/* A paused bar is off the screen, so that messages can be printed. */
void progress_pause(Progress *progress, bool paused);
void progress_finish(Progress *progress);

/* One line in the bar's place, until the next call. NO_TEXT takes it off the screen. */
void show_status(Text status);

#endif
