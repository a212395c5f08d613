/* The capture formats. A reader describes what it finds to a Layer, and never touches SQL. */
#ifndef TSDB_IMPORT_FORMAT_H
#define TSDB_IMPORT_FORMAT_H

#include "base/input.h"
#include "layer/layer.h"

typedef struct Toc Toc;
struct sqlite3;

/* Frames of a stall's stack at or above this address are in shared libraries. */
#define DEFAULT_ADDRESS_THRESHOLD 0x100000000U

typedef struct {
    const char *format; /* NULL lets the content decide. */
    bool salvage;
    int64_t pid;
    const Toc *toc;
    const char *executable, *communication, *step_pattern;
    uint64_t address_threshold;
    int threads;
    bool leaves_deriving; /* To store_capture, which has other threads do it while it stores the events. */
    ReadObserver observer;
} ReadOptions;

#define DEFAULT_READ_OPTIONS                                                                                           \
    ((ReadOptions){.pid = NO_NUMBER, .address_threshold = DEFAULT_ADDRESS_THRESHOLD, .threads = 1})

typedef struct {
    Input *input;             /* Text or bytes, as the format asks. */
    struct sqlite3 *database; /* In place of the input, for a format that reads one. */
    const ReadOptions *options;
    Layer *layer;
    Error *error;
} Reading;

typedef enum {
    READS_TEXT, /* As UTF-8, whatever the byte-order mark. */
    READS_BYTES,
    READS_DATABASE, /* A SQLite file. */
} Medium;

typedef enum {
    SURELY_NOT,
    PERHAPS, /* Gives way to a format that is sure, and to a log that another claims near its start. */
    SURELY,
} Certainty;

typedef struct {
    const char *name;   /* As given to --format. */
    const char *traits; /* What it looks for, found or not: words that the view layer_contents knows. May be NULL. */
    Medium medium;
    /* Each of these may be NULL. The first only peeks at the input. */
    Certainty (*recognizes)(Input *input);
    Certainty (*recognizes_database)(struct sqlite3 *database);
    bool (*claims_line)(Text line); /* Whether this line of a log picks the format. */
    bool (*read)(Reading *reading);
} Format;

/* The one list of formats. Each is NAME_format, with docs/NAME.md and tests/test_NAME.c. Of two that are equally sure,
 * the earlier wins. */
#define FORMATS(X) X(chrome) X(xctrace) X(etw) X(metal) X(stalls) X(nsys) X(rocpd) X(perf) X(pprof) X(v8) X(folded)

#define AS_DECLARATION(name) extern const Format name##_format;
FORMATS(AS_DECLARATION)

#define AS_NAME(name) #name,
#define AS_CHOICE(name) "|" #name
#define FORMAT_CHOICES (&FORMATS(AS_CHOICE)[1])

/* The process that `tsdb record` puts between a profiler and the program. Readers leave it out. */
#define MEASURER_NAME "tsdb-measure"

/* Ends with NULL. */
extern const Format *const formats[];

/* For a text in which no format found anything. */
bool fail_not_capture(Error *error);

/* Called with reading->error freshly filled in. With --salvage, turns damage into a note and returns true. */
bool salvage_damage(Reading *reading);

/* Reports damage to one record, and evaluates to whether the reader may go on without that record. */
#define damaged(reading, line, ...)                                                                                    \
    (error_set((reading)->error, ERROR_DAMAGED, line, __VA_ARGS__), salvage_damage(reading))

/* The limits on sampled stacks. The second keeps a small file of deep stacks from filling the memory. */
enum { MAX_STACK_DEPTH = 10000, MAX_FRAMES_IN_STACKS = 250000000 };

/* Fails if a stack of this many frames would pass either. */
bool check_stack_limits(Reading *reading, size_t depth);

/* Like `damaged`, at the layer's place, which may be a byte. */
PRINTF_LIKE(2) bool damaged_here(Reading *reading, const char *format, ...);

/* Whether --pid or a table of contents leaves this process out. If so, counts the row in a note. */
bool is_other_process(Layer *layer, int64_t pid);

#endif
