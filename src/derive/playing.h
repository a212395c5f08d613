/* One pass over a timetable: when everything happens at some pace. */
#ifndef TSDB_DERIVE_PLAYING_H
#define TSDB_DERIVE_PLAYING_H

#include "derive/replay.h"

typedef struct {
    const Timetable *table;
    const Pace *pace;
    bool has_gpu;
    const int64_t *own_ns;
    int64_t *moments_ns; /* By moment. */
    int64_t *starts_ns;  /* By launch. */
    Index *last_wait;    /* By moment: the wait that decided it, or NO_INDEX. */
    Index *last_arc;     /* By launch, likewise. */
} Playing;

/* By moment: how much its thread would have worked by then, had it never waited. The caller frees them. */
int64_t *measure_own_time(const Timetable *timetable, const Pace *pace);

/* Without `has_gpu`, no thread waits for a launch, and launches get no times. */
Playing play(const Timetable *timetable, const Pace *pace, const int64_t *own_ns, bool has_gpu);
void playing_free(Playing *playing);

int64_t played_time(const Playing *playing, Origin origin);

/* Walks back from `end` to `since_ns`, always to the cause that decided, and adds up the time by PathCategory. */
void add_played_path(const Playing *playing, Origin end, int64_t since_ns, int64_t *path_ns);

static inline int64_t at_pace(int64_t length_ns, float factor) {
    double scaled = (double)length_ns * factor + 0.5;
    return factor == 1 ? length_ns : scaled < (double)TIME_LIMIT_NS ? (int64_t)scaled : TIME_LIMIT_NS;
}

#endif
