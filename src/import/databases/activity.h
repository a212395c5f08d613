/* Adds launches, calls and ranges to a layer, in the shape that a PyTorch trace gives them. */
#ifndef TSDB_IMPORT_DATABASES_ACTIVITY_H
#define TSDB_IMPORT_DATABASES_ACTIVITY_H

#include "layer/layer.h"

/* Zero-initialise all but the layer. A process is any number that tells it from the others. */
typedef struct {
    Layer *layer;
    Interner processes, track_keys, label_keys, shape_keys;
    VECTOR(Index) labels, shapes;
    VECTOR(StringId) templates; /* Of the arguments of each of the shapes. */
    Buffer template, values;
} Activity;

typedef struct {
    int64_t process, pid, tid;
} Owner;

/* What is not known is NO_NUMBER. */
typedef struct {
    int64_t device, stream, grid[3], block[3], bytes;
} Work;

#define NO_WORK ((Work){0, 0, {NO_NUMBER, NO_NUMBER, NO_NUMBER}, {NO_NUMBER, NO_NUMBER, NO_NUMBER}, NO_NUMBER})

Index activity_thread(Activity *activity, Owner owner);

Index activity_async_track(Activity *activity, Owner owner);

/* NO_INDEX unless the thread has a track already. */
Index activity_find_thread(const Activity *activity, Owner owner);

/* `category` must be a literal, or outlive the activity. */
Index activity_label(Activity *activity, const char *category, StringId name, Role role);

/* For these, a span needs only its times. `correlation` may be NO_NUMBER. */
void activity_launch(Activity *activity, Span span, Owner owner, Role role, StringId name, Work work,
                     int64_t correlation);
void activity_call(Activity *activity, Span span, Owner owner, Index label, int64_t correlation);

/* An NVTX or ROCTX range, which is an op. A launch with the correlation and no call belongs to it. */
void activity_range(Activity *activity, Span span, Owner owner, Text text, Text shapes, int64_t correlation);
void activity_mark(Activity *activity, int64_t time_ns, Owner owner, const char *category, StringId name);

/* Turns a grid of work-items into one of blocks. */
void divide_grid(Work *work);

/* Of calls that share a correlation, keeps the earliest. Frees the activity. */
void activity_finish(Activity *activity);

#endif
