#include "import/chrome/event.h"

#include <pthread.h>

#include "base/json.h"
#include "layer/arguments.h"

typedef enum {
    KEY_OTHER,
    KEY_TEXT,
    KEY_TIME,
    KEY_FLAG,
    KEY_INTEGER,
    KEY_TRIPLE,
    KEY_SHAPES,
    KEY_ARGUMENTS,
    KEY_ID2
} KeyKind;
typedef enum { IN_EVENT, IN_ARGUMENTS, IN_ID2, CONTEXT_COUNT } Context;

struct KnownKey {
    const char *name;
    Context context;
    KeyKind kind;
    int field;
    bool varies; /* Its integer differs from event to event, however small it is. */
};

static const KnownKey known_keys[] = {
    {"ph", IN_EVENT, KEY_TEXT, TEXT_PHASE, false},
    {"name", IN_EVENT, KEY_TEXT, TEXT_NAME, false},
    {"cat", IN_EVENT, KEY_TEXT, TEXT_CATEGORY, false},
    {"pid", IN_EVENT, KEY_TEXT, TEXT_PID, false},
    {"tid", IN_EVENT, KEY_TEXT, TEXT_TID, false},
    {"id", IN_EVENT, KEY_TEXT, TEXT_ID, false},
    {"bind_id", IN_EVENT, KEY_TEXT, TEXT_BIND_ID, false},
    {"s", IN_EVENT, KEY_TEXT, TEXT_SCOPE, false},
    {"bp", IN_EVENT, KEY_TEXT, TEXT_SCOPE, false},
    {"sf", IN_EVENT, KEY_TEXT, TEXT_STACK_FRAME, false},
    {"ts", IN_EVENT, KEY_TIME, NUMBER_TIME, false},
    {"dur", IN_EVENT, KEY_TIME, NUMBER_DURATION, false},
    {"flow_in", IN_EVENT, KEY_FLAG, NUMBER_FLOW_IN, false},
    {"flow_out", IN_EVENT, KEY_FLAG, NUMBER_FLOW_OUT, false},
    {"args", IN_EVENT, KEY_ARGUMENTS, 0, false},
    {"id2", IN_EVENT, KEY_ID2, 0, false},
    {"global", IN_ID2, KEY_TEXT, TEXT_ID, false},
    {"local", IN_ID2, KEY_TEXT, TEXT_LOCAL_ID, false},
    {"name", IN_ARGUMENTS, KEY_TEXT, TEXT_GIVEN_NAME, false},
    {"device", IN_ARGUMENTS, KEY_TEXT, TEXT_DEVICE, false},
    {"stream", IN_ARGUMENTS, KEY_TEXT, TEXT_STREAM, false},
    {"stream_id", IN_ARGUMENTS, KEY_TEXT, TEXT_STREAM, false},
    {"module", IN_ARGUMENTS, KEY_TEXT, TEXT_MODULE, false},
    {"Python module id", IN_ARGUMENTS, KEY_TEXT, TEXT_MODULE, false},
    {"Input Dims", IN_ARGUMENTS, KEY_SHAPES, 0, false},
    {"Input dims", IN_ARGUMENTS, KEY_SHAPES, 0, false},
    {"input_shapes", IN_ARGUMENTS, KEY_SHAPES, 0, false},
    {"correlation", IN_ARGUMENTS, KEY_INTEGER, NUMBER_CORRELATION, true},
    {"correlation id", IN_ARGUMENTS, KEY_INTEGER, NUMBER_CORRELATION, true},

    {"External id", IN_ARGUMENTS, KEY_INTEGER, NUMBER_EXTERNAL_ID, true},
    {"external id", IN_ARGUMENTS, KEY_INTEGER, NUMBER_EXTERNAL_ID, true},
    {"bytes", IN_ARGUMENTS, KEY_INTEGER, NUMBER_BYTES, false},
    {"grid", IN_ARGUMENTS, KEY_TRIPLE, NUMBER_GRID, false},
    {"grid_x", IN_ARGUMENTS, KEY_INTEGER, NUMBER_GRID, false},
    {"grid_y", IN_ARGUMENTS, KEY_INTEGER, NUMBER_GRID + 1, false},
    {"grid_z", IN_ARGUMENTS, KEY_INTEGER, NUMBER_GRID + 2, false},
    {"block", IN_ARGUMENTS, KEY_TRIPLE, NUMBER_BLOCK, false},
    {"block_x", IN_ARGUMENTS, KEY_INTEGER, NUMBER_BLOCK, false},
    {"block_y", IN_ARGUMENTS, KEY_INTEGER, NUMBER_BLOCK + 1, false},
    {"block_z", IN_ARGUMENTS, KEY_INTEGER, NUMBER_BLOCK + 2, false},
    {"Ev Idx", IN_ARGUMENTS, KEY_OTHER, 0, true},
    {"Profiler Event Index", IN_ARGUMENTS, KEY_OTHER, 0, true},
    {"Record function id", IN_ARGUMENTS, KEY_OTHER, 0, true},
    {"Sequence number", IN_ARGUMENTS, KEY_OTHER, 0, true},
    {"Python id", IN_ARGUMENTS, KEY_OTHER, 0, true},
    {"Python parent id", IN_ARGUMENTS, KEY_OTHER, 0, true},
};

static const KnownKey unknown_key = {.kind = KEY_OTHER};

/* Every key of every event is looked up, so this table has a hash that reads three bytes. */
enum { KEY_SLOTS = 256 };
static struct {
    const KnownKey *key;
    size_t length;
} key_slots[CONTEXT_COUNT][KEY_SLOTS];

static size_t first_slot(Text key) {
    return key.length * 37 + (size_t)(unsigned char)key.bytes[0] * 7 + (unsigned char)key.bytes[key.length - 1];
}

static Event empty_event;

static void fill_tables(void) {
    empty_event.model = NO_INDEX;
    for (int field = 0; field < NUMBER_FIELD_COUNT; field++)
        empty_event.numbers[field] = NO_NUMBER;
    for (const KnownKey *key = known_keys; key < known_keys + COUNT_OF(known_keys); key++) {
        size_t slot = first_slot(text_of(key->name));
        while (key_slots[key->context][slot % KEY_SLOTS].key)
            slot++;
        key_slots[key->context][slot % KEY_SLOTS].key = key;
        key_slots[key->context][slot % KEY_SLOTS].length = strlen(key->name);
    }
}

void prepare_events(Events *events) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    if (!events->text.length)
        buffer_add_byte(&events->text, ' '); /* So that no field starts at 0. */
}

static inline const KnownKey *look_up(Context context, Text name) {
    if (!name.length)
        return &unknown_key;
    for (size_t slot = first_slot(name); key_slots[context][slot % KEY_SLOTS].key; slot++) {
        const KnownKey *key = key_slots[context][slot % KEY_SLOTS].key;
        if (name.length == key_slots[context][slot % KEY_SLOTS].length &&
            same_bytes(name.bytes, key->name, name.length))
            return key;
    }
    return &unknown_key;
}

static inline void add_token(Buffer *out, TokenKind kind, Text token, char separator) {
    if (kind == TOKEN_ESCAPED_STRING) {
        json_add_string(out, token);
        buffer_add_byte(out, separator);
        return;
    }
    size_t quotes = kind == TOKEN_STRING;
    char *to = buffer_reserve(out, token.length + 3);
    out->length += 2 * quotes + token.length + 1;
    to[0] = '"';
    copy_bytes(to + quotes, token);
    to[quotes + token.length] = '"';
    to[2 * quotes + token.length] = separator;
}

void copy_token(Buffer *out, TokenKind kind, Text token, char separator) {
    add_token(out, kind, token, separator);
}

void copy_close(Buffer *out, char bracket) {
    char *end = buffer_reserve(out, 2), *to = end - (end[-1] == ',');
    out->length = (size_t)(to + 2 - out->bytes);
    to[0] = bracket;
    to[1] = ',';
}

void event_start(EventBuilder *builder, int64_t offset) {
    builder->event = empty_event;
    builder->event.offset = offset;
    builder->depth = 1;
    builder->member = builder->inner = &unknown_key;
    builder->in_arguments = builder->time_out_of_range = builder->has_field_twice = false;
    builder->fields_given = builder->variables.count = 0;
}

static inline Slice add_slice(Buffer *text, Text value) {
    Slice slice = {(uint32_t)text->length, (uint32_t)value.length};
    char *to = buffer_reserve(text, value.length);
    text->length += value.length;
    copy_bytes(to, value);
    return slice;
}

static inline void store_text(EventBuilder *builder, int field, Text value) {
    builder->event.texts[field] = add_slice(&builder->events->text, value);
}

/* Returns false for a time that is out of range. */
static inline bool store_value(Events *events, Event *event, const KnownKey *key, TokenKind kind, Text value) {
    int64_t *numbers = event->numbers;
    if (kind == TOKEN_NULL)
        return true;
    if (key->kind == KEY_TEXT) {
        event->texts[key->field] = add_slice(&events->text, value);
    } else if (key->kind == KEY_TIME) {
        NumberStatus status = parse_scaled(kind == TOKEN_NUMBER ? value : text_trim(value), 3, &numbers[key->field]);
        return status != NUMBER_TOO_LARGE && (status != NUMBER_OK || llabs(numbers[key->field]) <= TIME_LIMIT_NS);
    } else if (key->kind == KEY_FLAG) {
        numbers[key->field] = text_is(value, "true");
    } else if (key->kind == KEY_INTEGER) {
        parse_scaled(value, 0, &numbers[key->field]);
    }
    return true;
}

static bool is_id(const KnownKey *key) {
    return key->kind == KEY_TEXT &&
           (key->field == TEXT_ID || key->field == TEXT_LOCAL_ID || key->field == TEXT_BIND_ID);
}

static bool may_be_hole(const KnownKey *key) {
    return key->kind != KEY_SHAPES && key->kind != KEY_TEXT;
}

/* The grid and the block have keys both for the whole and for its parts. */
static void count_field(EventBuilder *builder, const KnownKey *key) {
    int bit = key->kind == KEY_TEXT        ? key->field
              : key->kind == KEY_ARGUMENTS ? TEXT_ARGUMENTS
                                           : TEXT_FIELD_COUNT + key->field;
    if (key->kind == KEY_OTHER || key->kind == KEY_SHAPES || key->kind == KEY_ID2)
        return;
    uint64_t bits = (uint64_t)(key->kind == KEY_TRIPLE ? 7 : 1) << bit;
    builder->has_field_twice |= (builder->fields_given & bits) != 0;
    builder->fields_given |= bits;
}

static void list_variable(EventBuilder *builder, const KnownKey *key, Text value, bool is_hole) {
    if (builder->lists_variables && (is_hole || key->kind == KEY_OTHER || key->kind == KEY_TIME || is_id(key)))
        PUSH(builder->variables, (Variable){key, value, is_hole});
}

static void start_arguments(EventBuilder *builder) {
    builder->in_arguments = true;
    builder->template.length = builder->values.length = 0;
    builder->holes = 0;
    builder->shapes = (Slice){0};
}

static void finish_arguments(EventBuilder *builder) {
    builder->in_arguments = false;
    store_text(builder, TEXT_ARGUMENTS, text_before(buffer_text(&builder->template), builder->template.length - 1));
    if (builder->shapes.length)
        builder->event.texts[TEXT_SHAPES] =
            (Slice){builder->event.texts[TEXT_ARGUMENTS].start + builder->shapes.start, builder->shapes.length};
    store_text(builder, TEXT_VALUES, buffer_text(&builder->values));
}

void event_key(EventBuilder *builder, TokenKind kind, Text key) {
    if (builder->depth == 1)
        builder->member = look_up(IN_EVENT, key);
    else if (builder->depth == 2 && (builder->in_arguments || builder->member->kind == KEY_ID2))
        builder->inner = look_up(builder->in_arguments ? IN_ARGUMENTS : IN_ID2, key);
    if (builder->lists_variables && builder->depth <= 2)
        count_field(builder, builder->depth == 1 ? builder->member : builder->inner);
    if (!builder->in_arguments)
        return;
    add_token(&builder->template, kind, key, ':');
    if (builder->depth == 2 && builder->inner->kind == KEY_SHAPES)
        builder->shapes = (Slice){(uint32_t)builder->template.length, 0};
}

static void finish_argument(EventBuilder *builder) {
    if (builder->inner->kind == KEY_SHAPES)
        builder->shapes.length = (uint32_t)builder->template.length - builder->shapes.start - 1;
}

static void argument_value(EventBuilder *builder, TokenKind kind, Text value) {
    const KnownKey *key = builder->inner;
    if (builder->depth > 2) {
        if (builder->depth == 3 && key->kind == KEY_TRIPLE && builder->element < 3)
            parse_scaled(value, 0, &builder->event.numbers[key->field + builder->element++]);
        add_token(&builder->template, kind, value, ',');
        return;
    }
    store_value(builder->events, &builder->event, key, kind, value);
    if (kind == TOKEN_NUMBER && (key->varies || likely_varies(value)) && builder->holes < MAX_ARGUMENT_HOLES &&
        may_be_hole(key) && fits_argument_hole(value)) {
        list_variable(builder, key, value, true);
        builder->holes++;
        add_token(&builder->values, kind, value, ',');
        add_token(&builder->template, kind, (Text){&(const char){ARGUMENT_HOLE}, 1}, ',');
        return;
    }
    add_token(&builder->template, kind, value, ',');
    if (kind != TOKEN_NULL)
        finish_argument(builder);
}

/* Arguments that are no object, such as Chrome's "__stripped__", are kept as the member "value" of one. */
static void wrap_arguments(EventBuilder *builder) {
    start_arguments(builder);
    buffer_add_string(&builder->template, "{\"value\":");
}

void event_value(EventBuilder *builder, TokenKind kind, Text value) {
    if (builder->in_arguments) {
        argument_value(builder, kind, value);
    } else if (builder->depth == 1 && builder->member->kind == KEY_ARGUMENTS && kind != TOKEN_NULL) {
        wrap_arguments(builder);
        add_token(&builder->template, kind, value, ',');
        copy_close(&builder->template, '}');
        finish_arguments(builder);
    } else if (builder->depth <= 2) {
        const KnownKey *key = builder->depth == 1 ? builder->member : builder->inner;
        builder->time_out_of_range |= !store_value(builder->events, &builder->event, key, kind, value);
        list_variable(builder, key, value, false);
    }
}

void event_open(EventBuilder *builder, char bracket) {
    if (builder->depth++ == 1) {
        builder->inner = &unknown_key;
        if (builder->member->kind == KEY_ARGUMENTS)
            (bracket == '{' ? start_arguments : wrap_arguments)(builder);
    }
    builder->element = 0;
    if (builder->in_arguments)
        buffer_add_byte(&builder->template, bracket);
}

void event_close(EventBuilder *builder, char bracket) {
    builder->depth--;
    if (!builder->in_arguments)
        return;
    copy_close(&builder->template, bracket);
    if (builder->depth == 2)
        finish_argument(builder);
    if (builder->depth > 1)
        return;
    if (bracket == ']')
        copy_close(&builder->template, '}');
    finish_arguments(builder);
}

bool event_finish(EventBuilder *builder) {
    if (!builder->event.texts[TEXT_PHASE].length)
        return false;
    PUSH(builder->events->list, builder->event);
    return true;
}

SlotKind event_slot_rule(int depth, Text name, bool is_string) {
    const KnownKey *key = look_up(depth == 1 ? IN_EVENT : is_string ? IN_ID2 : IN_ARGUMENTS, name);
    if (depth > 2 || is_string)
        return depth <= 2 && is_id(key) ? SLOT_STRING : SLOT_NONE;
    if (depth == 1)
        return key->kind == KEY_TIME || key->kind == KEY_OTHER || is_id(key) ? SLOT_NUMBER : SLOT_NONE;
    return key->varies ? SLOT_DIGITS : may_be_hole(key) ? SLOT_LONG_DIGITS : SLOT_NONE;
}

bool event_repeat(Events *events, Index model, int64_t offset, const Variable *variables, const Text *values,
                  int count) {
    Event copy = events->list.items[model];
    PUSH(events->list, copy);
    Event *event = &LAST(events->list);
    event->model = model;
    event->offset = offset;
    bool ok = true;
    for (int i = 0; i < count; i++)
        ok &= store_value(events, event, variables[i].key, TOKEN_NUMBER, values[i]);
    size_t start = events->text.length;
    for (int i = 0; i < count; i++)
        if (variables[i].is_hole)
            add_token(&events->text, TOKEN_NUMBER, values[i], ',');
    if (events->text.length > start)
        event->texts[TEXT_VALUES] = (Slice){(uint32_t)start, (uint32_t)(events->text.length - start)};
    events->list.count -= !ok;
    return ok;
}
