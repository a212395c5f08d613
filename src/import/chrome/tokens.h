/* Runs yajl over a stretch of a trace from a known position, and collects the events and top-level keys in it.
 * A fresh parser is primed with the brackets that are open there, so any stretch can be parsed on its own. */
#ifndef TSDB_IMPORT_CHROME_TOKENS_H
#define TSDB_IMPORT_CHROME_TOKENS_H

#include "base/input.h"
#include "import/chrome/event.h"
#include "layer/notes.h"

/* The top-level members that are taken an entry at a time, since they can be as large as the events. */
typedef enum { LIST_NONE, LIST_SAMPLES, LIST_FRAMES, LIST_COUNT } ListKind;

/* A position between two elements, where parsing can stop and start again. */
typedef struct {
    char open[MAX_DEPTH]; /* The open brackets, outermost first. */
    int depth;            /* 0 after the end of the document. */
    ListKind list;
    bool in_events, saw_events;
    bool after_value; /* So a comma or a closing bracket comes next. */
    bool lost;        /* Damage came before this; look for the next event. */
} Position;

typedef struct Repeats Repeats;

/* What a stretch holds. Zero-initialise it. */
typedef struct {
    Events events;
    Buffer metadata;          /* Members of the top-level object, each followed by a comma. */
    Buffer lists[LIST_COUNT]; /* Their entries, likewise. */
    bool has_rank;
    int64_t rank;
    Notes notes;
    EventBuilder builder;
    Repeats *repeats; /* Borrowed while it is filled. May be NULL. */
} Batch;

void batch_clear(Batch *batch);
void batch_free(Batch *batch);

typedef enum { PARSE_OK, PARSE_INVALID, PARSE_TIME_OUT_OF_RANGE, PARSE_TOO_DEEP, PARSE_TOO_LONG } ParseStatus;

typedef struct {
    ParseStatus status;
    size_t whole;   /* How much of the text was whole elements. The rest left no trace in the batch. */
    size_t trouble; /* Where it went wrong. */
    char cause[128];
} Parse;

/* Parses `text`, which starts at `offset` in the input, and moves `position` past its whole elements. */
Parse parse_stretch(Text text, int64_t offset, Position *position, Batch *batch);

#endif
