/* The pids and tids of a trace, their names, and the tracks made for them. One pid and tid can have a track of each
 * kind. */
#ifndef TSDB_IMPORT_CHROME_THREADS_H
#define TSDB_IMPORT_CHROME_THREADS_H

#include "layer/layer.h"

typedef struct {
    StringId pid, tid, name;
    Index tracks[TRACK_KIND_COUNT];
} Thread;

/* Zero-initialise all but `layer`. */
typedef struct {
    Layer *layer;
    VECTOR(Thread) list;
    Interner keys;
    Buffer last_pid, last_tid; /* Events come in runs on one thread. */
    Index last;
    VECTOR(StringId) process_names; /* By the StringId of a pid. */
} Threads;

/* A pid, tid or device as a string, in which "5555" and 5555 are the same. */
StringId identifier(Layer *layer, Text text);

Index threads_find(Threads *threads, Text pid, Text tid);
void threads_name_process(Threads *threads, Text pid, StringId name);

/* The thread's track of this kind, made on first use. */
Index threads_track(Threads *threads, Index thread, TrackKind kind);

/* For an instant, counter or flow: a track that the thread already has, if any. */
Index threads_any_track(Threads *threads, Index thread);

/* Gives the layer's tracks their names, which may have come after their events. */
void threads_name_tracks(const Threads *threads);
void threads_free(Threads *threads);

#endif
