/* Turns the JSON tokens of one trace event into a flat record. It knows the keys, not what they mean. */
#ifndef TSDB_IMPORT_CHROME_EVENT_H
#define TSDB_IMPORT_CHROME_EVENT_H

#include "base/buffer.h"
#include "base/json_shapes.h"
#include "base/memory.h"

typedef enum {
    TEXT_PHASE,
    TEXT_NAME,
    TEXT_CATEGORY,
    TEXT_PID,
    TEXT_TID,
    TEXT_ID,
    TEXT_LOCAL_ID,
    TEXT_BIND_ID,
    TEXT_SCOPE,
    TEXT_STACK_FRAME,
    TEXT_ARGUMENTS, /* The template; see layer/arguments.h. */
    TEXT_VALUES,    /* The integers for its holes. */
    TEXT_SHAPES,    /* JSON, inside the template. */
    TEXT_MODULE,
    TEXT_GIVEN_NAME,
    TEXT_DEVICE,
    TEXT_STREAM,
    TEXT_FIELD_COUNT
} TextField;

typedef enum {
    NUMBER_TIME,
    NUMBER_DURATION,
    NUMBER_FLOW_IN,
    NUMBER_FLOW_OUT,
    NUMBER_CORRELATION,
    NUMBER_EXTERNAL_ID,
    NUMBER_BYTES,
    NUMBER_GRID,
    NUMBER_BLOCK = NUMBER_GRID + 3,
    NUMBER_FIELD_COUNT = NUMBER_BLOCK + 3
} NumberField;

/* A part of Events.text. A start of 0 means that the field is missing. */
typedef struct {
    uint32_t start, length;
} Slice;

typedef struct {
    int64_t offset; /* Its first byte in the input. */
    Index model; /* An earlier event of the list, from which it differs only in times, ids and TEXT_VALUES; or NO_INDEX.
                  */
    Slice texts[TEXT_FIELD_COUNT];
    int64_t numbers[NUMBER_FIELD_COUNT];
} Event;

typedef struct {
    VECTOR(Event) list;
    Buffer text;
} Events;

static inline Text event_text(const Events *events, const Event *event, TextField field) {
    Slice slice = event->texts[field];
    return slice.start ? (Text){events->text.bytes + slice.start, slice.length} : NO_TEXT;
}

typedef enum {
    TOKEN_STRING,         /* Needs no escapes. */
    TOKEN_ESCAPED_STRING, /* Had some, now undone. */
    TOKEN_NUMBER,
    TOKEN_WORD, /* true or false. */
    TOKEN_NULL,
} TokenKind;

typedef struct KnownKey KnownKey;

/* A value that another event may have in place of this one's, with all else as it is. */
typedef struct {
    const KnownKey *key;
    Text value; /* In the input. */
    bool is_hole;
} Variable;

typedef struct {
    Events *events;
    Event event;
    int depth;                      /* 1 among the event's own members. */
    const KnownKey *member, *inner; /* The keys being read at depths 1 and 2. */
    int element;                    /* Position in an array at depth 3. */
    bool in_arguments;
    Buffer template, values;
    Slice shapes; /* In `template`. */
    int holes;
    bool time_out_of_range;

    bool lists_variables;
    VECTOR(Variable) variables;
    uint64_t fields_given;
    bool has_field_twice; /* So what a variable does depends on its place. */
} EventBuilder;

/* Before any of the functions below. */
void prepare_events(Events *events);

/* Called after the event's "{". The tokens that follow go to the next four, and its "}" to event_finish. */
void event_start(EventBuilder *builder, int64_t offset);
void event_key(EventBuilder *builder, TokenKind kind, Text key);
void event_value(EventBuilder *builder, TokenKind kind, Text value);
void event_open(EventBuilder *builder, char bracket);
void event_close(EventBuilder *builder, char bracket);

/* Adds the event to the list. Returns false, adding nothing, if it has no phase. */
bool event_finish(EventBuilder *builder);

/* Which values are likely to be variables. */
SlotKind event_slot_rule(int depth, Text name, bool is_string);

/* Adds a copy of the event at `model` in the list, with these values for its variables. Returns false, adding nothing,
 * if a time is out of range. */
bool event_repeat(Events *events, Index model, int64_t offset, const Variable *variables, const Text *values,
                  int count);

/* Write tokens back as compact JSON. Each value leaves a comma, which a closing bracket takes back. */
void copy_token(Buffer *out, TokenKind kind, Text token, char separator);
void copy_close(Buffer *out, char bracket);

#endif
