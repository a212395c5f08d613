/* The trace format's own samples, as Hermes writes them: each has an `sf`, which names an entry of `stackFrames`. */
#ifndef TSDB_IMPORT_CHROME_SAMPLES_H
#define TSDB_IMPORT_CHROME_SAMPLES_H

#include "import/chrome/threads.h"
#include "import/v8/profile.h"

/* Zero-initialise all but `threads`. */
typedef struct {
    Threads *threads;
    V8Profile tree; /* The frames, and each sample's leaf. */
    Interner frame_ids;
    VECTOR(Sample) samples; /* Until the end, `track` holds a thread, and `weight_unit` the sample's name. */
    bool has_weights;
    Buffer pid, tid, scratch;
} Sampling;

/* These take entries as compact JSON, each followed by a comma. */
void sampling_add_frames(Sampling *sampling, Text entries);
void sampling_add_samples(Sampling *sampling, Text entries);

/* A sample that is written among the events, with the phase P. */
void sampling_add_event(Sampling *sampling, Index thread, int64_t time_ns, Text leaf);

/* Comes after V8's profiles are in the layer, since they win where both sample a thread. */
bool sampling_finish(Sampling *sampling, Reading *reading);
void sampling_free(Sampling *sampling);

#endif
