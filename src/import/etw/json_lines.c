/* ETW events as JSON, one to a line: samples, and a program's own frames, markers and snapshots. */
#include <inttypes.h>

#include "import/etw/etw.h"
#include "import/etw/record_batches.h"
#include "layer/stacks.h"

typedef struct {
    Reading *reading;
    Layer *layer;
    Fields fields;
    int64_t line;
    EtwThreads threads;
    VECTOR(Index) stack_of_symbol; /* By StringId. */
    Buffer digits;
    int64_t pid, qpc;
} Reader;

/* Exporters format numbers for display, so "11,996" and "0x2edc" are 11996. "1,5" is not 15. */
static Text without_grouping(Reader *reader, Text text) {
    text = text_trim(text);
    size_t comma = text_find_byte(text, ',');
    if (comma == NOT_FOUND)
        return text;
    reader->digits.length = 0;
    Text rest = text;
    buffer_add(&reader->digits, text_take_until(&rest, ','));
    for (rest = text_from(text, comma); text_take(&rest, ",");) {
        Text group = text_take_digits(&rest);
        if (group.length != 3)
            return text;
        buffer_add(&reader->digits, group);
    }
    buffer_add(&reader->digits, rest);
    return buffer_text(&reader->digits);
}

static bool parse_whole(Text text, int64_t *value) {
    uint64_t bits;
    double real;
    if (parse_integer(text, value))
        return true;
    if (parse_unsigned(text, &bits)) {
        *value = (int64_t)bits;
        return bits <= INT64_MAX;
    }
    return parse_real(text, &real) && real == floor(real) && parse_scaled(text, 0, value) == NUMBER_OK;
}

typedef struct {
    const char *key;
    bool in_data, required;
    int64_t least, most;
} NumberField;

/* Leaves *value alone if a field that is not required is missing. */
static bool read_number(Reader *reader, NumberField field, int64_t *value) {
    Text text = record_field(reader->fields, field.in_data, field.key);
    int64_t line = reader->line;
    if (!text.length)
        return !field.required || fail_damaged(reader->reading->error, line, "the event has no %s", field.key);
    if (!parse_whole(without_grouping(reader, text), value))
        return fail_damaged(reader->reading->error, line, "%s is \"%.*s\", which is not a whole number", field.key,
                            QUOTED(text));
    return (*value >= field.least && *value <= field.most) ||
           fail_damaged(reader->reading->error, line, "%s is %" PRId64 ", which is out of range", field.key, *value);
}

static Index stack_of(Reader *reader, Text symbol) {
    StringId id = layer_string(reader->layer, symbol);
    while (reader->stack_of_symbol.count <= id)
        PUSH(reader->stack_of_symbol, NO_INDEX);
    if (reader->stack_of_symbol.items[id] == NO_INDEX) {
        Index frame = layer_frame(reader->layer, etw_frame(reader->layer, symbol));
        reader->stack_of_symbol.items[id] = layer_stack(reader->layer, &frame, 1);
    }
    return reader->stack_of_symbol.items[id];
}

static bool add_sample(Reader *reader) {
    int64_t tid = 0, processor = -1, count = 1;
    if (!read_number(reader, (NumberField){"ThreadId", true, true, -1, INT64_MAX}, &tid) ||
        !read_number(reader, (NumberField){"Processor", true, false, -1, INT32_MAX}, &processor) ||
        !read_number(reader, (NumberField){"Count", true, false, 0, UINT32_MAX}, &count))
        return false;
    Index track = etw_track(reader->layer, &reader->threads, reader->pid, tid, NO_TEXT);
    Index stack = stack_of(reader, record_field(reader->fields, true, "Symbol"));
    PUSH(reader->layer->samples, (Sample){reader->qpc, count, track, stack, 0, (int32_t)processor, 0});
    return true;
}

static AppEvent app_event(Reader *reader, AppEventKind kind, const char *name_key) {
    AppEvent event = {reader->qpc, NO_NUMBER, NO_NUMBER, kind, layer_number(reader->layer, reader->pid), 0};
    event.name = name_key ? layer_string(reader->layer, record_field(reader->fields, true, name_key)) : 0;
    return event;
}

static bool add_frame(Reader *reader) {
    AppEvent frame = app_event(reader, APP_FRAME, "Kind");
    int64_t known = layer_frequency(reader->layer, frame.pid);
    if (!read_number(reader, (NumberField){"QPCFrequency", true, false, 1, INT64_MAX}, &frame.frequency))
        return false;
    if (known != NO_NUMBER && frame.frequency != NO_NUMBER && frame.frequency != known)
        return fail_damaged(reader->reading->error, reader->line,
                            "process %" PRId64 " changes its clock frequency (QPCFrequency) from %" PRId64
                            " to %" PRId64,
                            reader->pid, known, frame.frequency);
    layer_set_frequency(reader->layer, frame.pid, larger(known, frame.frequency));
    PUSH(reader->layer->app_events, frame);
    return true;
}

static bool add_marker(Reader *reader) {
    PUSH(reader->layer->app_events, app_event(reader, APP_MARKER, "Name"));
    return true;
}

static bool add_snapshot(Reader *reader) {
    Layer *layer = reader->layer;
    const Record *record = reader->fields.record;
    AppEvent snapshot = app_event(reader, APP_SNAPSHOT, NULL);
    if (!read_number(reader, (NumberField){"CoreId", true, true, -1, INT64_MAX}, &snapshot.core))
        return false;
    for (Index i = reader->fields.first; i < reader->fields.end; i++) {
        const Member *member = &record->members.items[i];
        Text key = member_key(record, member);
        if (!member->in_data || text_is(key, "CoreId"))
            continue;
        Text text = without_grouping(reader, member_value(record, member));
        SnapshotValue value = {.event = layer->app_events.count};
        if (!parse_whole(text, &value.integer))
            value.integer = NO_NUMBER;
        if (value.integer == NO_NUMBER && !parse_real(text, &value.real)) {
            layer_note(layer, NOTE_NOT_A_TOTAL, key);
            continue;
        }
        value.counter = layer_string(layer, key);
        PUSH(layer->snapshot_values, value);
    }
    PUSH(layer->app_events, snapshot);
    return true;
}

static const struct {
    const char *name, *not_native; /* The value of "native" that makes it someone else's event. */
    bool (*add)(Reader *reader);
} events[] = {{"SampledProfile", "true", add_sample},
              {"Frame", "false", add_frame},
              {"Marker", "false", add_marker},
              {"Snapshot", "false", add_snapshot}};

static bool read_event(Reader *reader) {
    Text name = record_field(reader->fields, false, "event"), native = record_field(reader->fields, false, "native");
    if (!name.bytes)
        return fail_damaged(reader->reading->error, reader->line, "the line has no \"event\"");
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (!text_is(name, events[i].name) || text_is_ignoring_case(native, events[i].not_native))
            continue;
        return read_number(reader, (NumberField){"pid", false, true, -1, INT64_MAX}, &reader->pid) &&
               read_number(reader, (NumberField){"qpc", false, true, 0, INT64_MAX}, &reader->qpc) &&
               (is_other_process(reader->layer, reader->pid) || events[i].add(reader));
    }
    layer_note(reader->layer, NOTE_OTHER_EVENT, name);
    return true;
}

static bool take_line(void *context, int64_t line, Fields fields) {
    Reader *reader = context;
    reader->layer->place = AT_LINE(line);
    reader->line = line;
    reader->fields = fields;
    return read_event(reader);
}

bool read_etw_json_lines(Reading *reading) {
    Reader reader = {.reading = reading, .layer = reading->layer};
    reader.layer->times_are_ticks = true;
    bool ok = read_records(reading, take_line, &reader);
    interner_free(&reader.threads.keys);
    free(reader.stack_of_symbol.items);
    buffer_free(&reader.digits);
    return ok;
}
