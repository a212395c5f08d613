/* The cells of an export. Each element is reduced to a 16-byte value as it closes, and remembered under its id.
 * Their texts and stacks stay in a scratch layer, so nothing of a row that is left out reaches the session. */
#ifndef TSDB_IMPORT_XCTRACE_VALUES_H
#define TSDB_IMPORT_XCTRACE_VALUES_H

#include "base/input.h"
#include "layer/stacks.h"

typedef enum {
    VALUE_UNDEFINED,
    VALUE_NULL,
    VALUE_NUMBER,
    VALUE_UNSIGNED, /* Past 2^63; `number` holds its bits. */
    VALUE_TEXT,     /* For a binary, `number` is its load address. */
    VALUE_COMPOUND, /* `number` is the StringId of the first string inside it. */
    VALUE_PROCESS,  /* `number` is the pid. */
    VALUE_THREAD,   /* `number` indexes Values.threads. */
    VALUE_SOURCE,   /* `number` is the line. */
    VALUE_FRAME,    /* `number` indexes the scratch layer's frames. */
    VALUE_STACK,    /* `number` indexes its stacks. */
} ValueKind;

typedef struct {
    int64_t number;
    StringId text;
    uint8_t kind;
    bool names_other_process;
} Value;

typedef struct {
    int64_t tid, pid;
    StringId name, process_name;
} ThreadValue;

typedef struct Element Element;

typedef struct {
    Layer *scratch;
    int64_t target_pid;
    Interner tags;
    VECTOR(ThreadValue) threads;

    VECTOR(uint8_t) tag_kinds;
    VECTOR(Value) by_id; /* xctrace counts ids up from 1. */
    Interner odd_ids;    /* Any others, with their values in `by_odd_id`. */
    VECTOR(Value) by_odd_id;
    size_t definitions;
    Element *open;
    int depth;
    Buffer attributes; /* The id and fmt of each open element. */
    FrameList frames;  /* Those of the open stacks. */
} Values;

void values_start(Values *values);
void values_free(Values *values);

/* Forgets the elements that are open. */
void values_abandon(Values *values);

/* Both fail with ERROR_DAMAGED, and may be called on afterwards. `tag` indexes values->tags. */
bool values_open(Values *values, const char *tag, const char **attributes, Error *error);
bool values_close(Values *values, Text text, Value *value, Index *tag, Error *error);

#endif
