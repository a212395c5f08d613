/* The capture formats. A reader describes what it finds to a Layer, and never touches SQL. */
#ifndef TSDB_IMPORT_FORMAT_H
#define TSDB_IMPORT_FORMAT_H

#include "base/input.h"
#include "layer/layer.h"

typedef struct Toc Toc;

/* Frames of a stall's stack at or above this address are in shared libraries. */
#define DEFAULT_ADDRESS_THRESHOLD 0x100000000U

typedef struct {
    const char *format; /* NULL lets the content decide. */
    bool salvage;
    int64_t pid;
    const Toc *toc;
    const char *executable;
    uint64_t address_threshold;
    int threads;
    ReadObserver observer;
} ReadOptions;

#define DEFAULT_READ_OPTIONS                                                                                           \
    ((ReadOptions){.pid = NO_NUMBER, .address_threshold = DEFAULT_ADDRESS_THRESHOLD, .threads = 1})

typedef struct {
    Input *input;
    const ReadOptions *options;
    Layer *layer;
    Error *error;
    /* Set while the format is only a guess. The reader of logs then stops at a line for which this is true,
     * if it has found nothing of its own yet, and fails with ERROR_NOT_CAPTURE, as it does if it never finds any. */
    bool (*belongs_to_another)(Text line);
} Reading;

typedef struct {
    const char *name;                 /* As given to --format. */
    bool (*recognizes)(Input *input); /* Judges the start of the input, which it only peeks at. May be NULL. */
    bool (*claims_line)(Text line);   /* Whether a line of a log picks this format. May be NULL. */
    bool (*read)(Reading *reading);
} Format;

extern const Format chrome_format, xctrace_format, metal_format, etw_format, stalls_format;

/* NULL if there is none of that name. */
const Format *format_named(const char *name);

/* NULL if the start of the input settles nothing, which makes it a log. */
const Format *format_recognizing(Input *input);
const Format *format_claiming(Text line);

/* Called with reading->error freshly filled in. With --salvage, turns damage into a note and returns true. */
bool salvage_damage(Reading *reading);

/* Reports damage to one record, and evaluates to whether the reader may go on without that record. */
#define damaged(reading, line, ...)                                                                                    \
    (error_set((reading)->error, ERROR_DAMAGED, line, __VA_ARGS__), salvage_damage(reading))

/* Whether --pid or a table of contents leaves this process out. If so, counts the row in a note. */
bool is_other_process(Layer *layer, int64_t pid);

#endif
