#include "import/xctrace/table.h"

#include <inttypes.h>

#include "base/json.h"
#include "import/format.h"
#include "layer/arguments.h"

/* The first column that matches takes the role. */
static const struct {
    ColumnRole role;
    const char *mnemonic, *type;
} column_roles[] = {
    {COLUMN_START, NULL, "start-time"},
    {COLUMN_DURATION, NULL, "duration"},
    {COLUMN_SAMPLE_TIME, NULL, "sample-time"},
    {COLUMN_PROCESS, NULL, "process"},
    {COLUMN_THREAD, NULL, "thread"},
    {COLUMN_CHANNEL, NULL, "gpu-channel-name"},
    {COLUMN_STATE, NULL, "gpu-state"},
    {COLUMN_DEPTH, NULL, "metal-nesting-level"},
    {COLUMN_COMMAND_BUFFER, NULL, "metal-command-buffer-id"},
    {COLUMN_CORE, NULL, "core"},
    {COLUMN_LABEL, "event-label", NULL},
    {COLUMN_LABEL, "label", NULL},
    {COLUMN_LABEL, "formatted-label", NULL},
    {COLUMN_NAME, "name", NULL},
    {COLUMN_TITLE, "hang-type", NULL},
    {COLUMN_TITLE, "view-name", NULL},
    {COLUMN_TITLE, "syscall", NULL},
    {COLUMN_TITLE, "fetch-entity", NULL},
    {COLUMN_TITLE, "operation", NULL},
    {COLUMN_TITLE, "thermal-state", NULL},
    {COLUMN_TITLE, NULL, "swift-task-state"},
    {COLUMN_TITLE, NULL, "vsync-event"},
    {COLUMN_DESCRIPTION, "description", NULL},
    {COLUMN_DESCRIPTION, "narrative-description", NULL},
    {COLUMN_DESCRIPTION, NULL, "display-event-name"},
    {COLUMN_THREAD_STATE, NULL, "thread-state"},
    {COLUMN_EVENT_TIME, NULL, "event-time"},
    {COLUMN_EVENT_TYPE, NULL, "event-type"},
    {COLUMN_SIGNPOST_ID, NULL, "os-signpost-identifier"},
    {COLUMN_SUBSYSTEM, NULL, "subsystem"},
    {COLUMN_NAME, NULL, "signpost-name"},

    {COLUMN_WEIGHT, "weight", NULL},
    {COLUMN_WEIGHT, NULL, "cycle-weight"},
    {COLUMN_STACK, NULL, "backtrace"},
    {COLUMN_STACK, NULL, "tagged-backtrace"},
    {COLUMN_STACK, NULL, "text-backtrace"},
    {COLUMN_STACK, "cp-user-callstack", NULL},
    {COLUMN_STACK, "kperf-bt", NULL},
};

void table_reset_columns(ExportTable *table) {
    table->mnemonics.count = 0;
    for (int role = 0; role < COLUMN_ROLE_COUNT; role++)
        table->roles[role] = NO_INDEX;
}

/* A row's own length comes soon after its start. One far down, such as min-round-trip, is a statistic. */
static bool is_statistic(const ExportTable *table, Text mnemonic) {
    enum { NEAR_THE_START = 4 };
    Index start = table->roles[COLUMN_START];
    return start != NO_INDEX && table->mnemonics.count > start + NEAR_THE_START && !text_contains(mnemonic, "duration");
}

void table_declare_column(ExportTable *table, Text mnemonic, Text type) {
    for (size_t i = 0; i < COUNT_OF(column_roles); i++) {
        bool matches =
            column_roles[i].type ? text_is(type, column_roles[i].type) : text_is(mnemonic, column_roles[i].mnemonic);
        matches &= column_roles[i].role != COLUMN_DURATION || !is_statistic(table, mnemonic);
        if (matches && table->roles[column_roles[i].role] == NO_INDEX)
            table->roles[column_roles[i].role] = table->mnemonics.count;
    }
    PUSH(table->mnemonics, layer_string(table->values->scratch, mnemonic));
}

static Value cell(const ExportTable *table, ColumnRole role) {
    return table->roles[role] == NO_INDEX ? (Value){.kind = VALUE_NULL} : table->cells.items[table->roles[role]].value;
}

static int64_t number_in(const ExportTable *table, ColumnRole role) {
    Value value = cell(table, role);
    return value.kind == VALUE_NUMBER || value.kind == VALUE_UNSIGNED ? value.number : NO_NUMBER;
}

static Text scratch_text(const ExportTable *table, StringId id) {
    return layer_text(table->values->scratch, id);
}

static StringId keep(const ExportTable *table, StringId scratch_id) {
    Text text = scratch_text(table, scratch_id);
    return text.length ? layer_string(table->layer, text) : 0;
}

static bool read_time(const ExportTable *table, ColumnRole role, int64_t *time_ns, Error *error) {
    Value value = cell(table, role);
    *time_ns = number_in(table, role);
    bool is_empty = value.kind == VALUE_NULL || (value.kind == VALUE_TEXT && !scratch_text(table, value.text).length);
    if (is_empty ||
        (value.kind == VALUE_NUMBER && llabs(*time_ns) <= TIME_LIMIT_NS && (*time_ns >= 0 || role != COLUMN_DURATION)))
        return true;
    return fail_damaged(error, 0, "the column %.*s does not hold a time in nanoseconds",
                        QUOTED(scratch_text(table, table->mnemonics.items[table->roles[role]])));
}

static ThreadValue read_owner(const ExportTable *table) {
    Value thread = cell(table, COLUMN_THREAD), process = cell(table, COLUMN_PROCESS);
    ThreadValue owner = thread.kind == VALUE_THREAD ? table->values->threads.items[thread.number]
                                                    : (ThreadValue){NO_NUMBER, NO_NUMBER, 0, 0};
    if (process.kind == VALUE_PROCESS && process.number != NO_NUMBER) {
        if (owner.pid != NO_NUMBER && owner.pid != process.number)
            owner = (ThreadValue){.tid = NO_NUMBER};
        owner.pid = process.number;
        owner.process_name = process.text;
    }
    return owner;
}

static Index find_track(ExportTable *table, TrackKind kind, ThreadValue owner) {
    bool is_thread = kind == TRACK_THREAD;
    StringId channel = is_thread ? 0 : cell(table, COLUMN_CHANNEL).text,
             state = is_thread ? 0 : cell(table, COLUMN_STATE).text;
    int64_t tid = kind == TRACK_GPU ? NO_NUMBER : owner.tid,
            key[] = {owner.pid, tid, channel, state, is_thread ? 0 : table->name};
    Index index = intern(&table->track_keys, KEY(key));
    if (index < table->tracks.count)
        return table->tracks.items[index];
    Track track = {.kind = kind, .table_name = is_thread ? 0 : table->name};
    track.pid = layer_number(table->layer, owner.pid);
    track.tid = layer_number(table->layer, tid);
    track.process_name = keep(table, owner.process_name);
    track.channel = keep(table, channel);
    track.state = keep(table, state);
    track.name = is_thread ? keep(table, owner.name) : track.channel ? track.channel : table->name;
    PUSH(table->tracks, layer_track(table->layer, track));
    return LAST(table->tracks);
}

static void add_sample(ExportTable *table, ThreadValue owner, int64_t time_ns) {
    Layer *layer = table->layer;
    Value stack = cell(table, COLUMN_STACK);
    int64_t core = number_in(table, COLUMN_CORE), weight = number_in(table, COLUMN_WEIGHT);
    Sample sample = {.time = time_ns,
                     .amount = 1,
                     .track = find_track(table, TRACK_THREAD, owner),
                     .processor = core >= 0 && core <= INT32_MAX ? (int32_t)core : -1};
    sample.state = keep(table, cell(table, COLUMN_THREAD_STATE).text);

    table->stacks.from = table->values->scratch;
    table->stacks.to = layer;
    sample.stack =
        stack.kind == VALUE_STACK ? copy_stack(&table->stacks, (Index)stack.number) : layer_stack(layer, NULL, 0);
    if (weight >= 0) {
        Text tag = interner_key(&table->values->tags, table->cells.items[table->roles[COLUMN_WEIGHT]].tag);
        sample.amount = weight;
        sample.weight_unit = layer_string(layer, text_of(text_is(tag, "weight")         ? "ns"
                                                         : text_is(tag, "cycle-weight") ? "cycles"
                                                                                        : "events"));
    }
    layer_cover(layer, time_ns, time_ns);
    PUSH(layer->samples, sample);
}

static StringId name_in(const ExportTable *table, ColumnRole role) {
    Value value = cell(table, role);
    if (value.kind == VALUE_NUMBER)
        return layer_number(table->layer, value.number);
    if (value.kind != VALUE_COMPOUND)
        return value.names_other_process ? 0 : keep(table, value.text);
    return keep(table, value.number || role == COLUMN_LABEL || value.names_other_process ? (StringId)value.number
                                                                                         : value.text);
}

static void add_stack_argument(ExportTable *table, Index stack) {
    const Layer *scratch = table->values->scratch;
    buffer_add_byte(&table->template, '[');
    for (Index i = 0; i < stack_depth(scratch, stack); i++) {
        const Frame *frame = &scratch->frames.items[stack_frame(scratch, stack, i)];
        json_separate(&table->template);
        if (frame->symbol)
            json_add_string(&table->template, layer_text(scratch, frame->symbol));
        else
            buffer_printf(&table->template, "\"0x%" PRIx64 "\"", frame->address);
    }
    buffer_add_byte(&table->template, ']');
}

/* Whether the cell is stored some other way. A label is stored as the name: the rest of it is the process and an id. */
static bool has_own_place(const ExportTable *table, Index column) {
    static const ColumnRole placed[] = {COLUMN_START, COLUMN_DURATION, COLUMN_PROCESS,       COLUMN_CHANNEL,
                                        COLUMN_STATE, COLUMN_DEPTH,    COLUMN_COMMAND_BUFFER};
    for (size_t i = 0; i < COUNT_OF(placed); i++)
        if (table->roles[placed[i]] == column)
            return true;
    return table->roles[COLUMN_LABEL] == column &&
           text_is(interner_key(&table->values->tags, table->cells.items[column].tag), "formatted-label");
}

static Arguments read_arguments(ExportTable *table) {
    enum { SMALLEST_HOLE = 100 };
    const int64_t largest_hole = 999999999999999999;
    Buffer *template = &table->template;
    template->length = table->holes.length = 0;
    buffer_add_byte(template, '{');
    for (Index column = 0, holes = 0; column < table->cells.count; column++) {
        Value value = table->cells.items[column].value;
        if (value.kind == VALUE_NULL || value.names_other_process || has_own_place(table, column))
            continue;
        json_separate(template);
        json_add_string(template, scratch_text(table, table->mnemonics.items[column]));
        buffer_add_byte(template, ':');
        if (value.kind == VALUE_NUMBER && value.number >= SMALLEST_HOLE && value.number <= largest_hole &&
            holes++ < MAX_ARGUMENT_HOLES) {
            buffer_add_byte(template, ARGUMENT_HOLE);
            buffer_add_integer(&table->holes, value.number);
            buffer_add_byte(&table->holes, ',');
        } else if (value.kind == VALUE_NUMBER) {
            buffer_add_integer(template, value.number);
        } else if (value.kind == VALUE_UNSIGNED) {
            buffer_printf(template, "%" PRIu64, (uint64_t)value.number);
        } else if (value.kind == VALUE_STACK) {
            add_stack_argument(table, (Index)value.number);
        } else {
            json_add_string(template, scratch_text(table, value.text));
        }
    }
    buffer_add_byte(template, '}');
    return layer_arguments(table->layer, buffer_text(template), buffer_text(&table->holes));
}

static bool is_id(Text name) {
    uint64_t number;
    return parse_unsigned(name, &number);
}

static Role role_of_table(Text name) {
    return text_is(name, "potential-hangs") || text_is(name, "hangs")     ? ROLE_HANG
           : text_is(name, "hitches") || text_is(name, "hitches-summary") ? ROLE_HITCH
                                                                          : ROLE_PLAIN;
}

static Span read_span(ExportTable *table, ThreadValue owner, int64_t start_ns, int64_t duration_ns) {
    static const ColumnRole naming[] = {COLUMN_LABEL, COLUMN_NAME, COLUMN_TITLE, COLUMN_DESCRIPTION};
    Layer *layer = table->layer;
    Index track = find_track(
        table, text_is(layer_text(layer, table->name), "metal-gpu-intervals") ? TRACK_GPU : TRACK_OTHER, owner);
    StringId name = 0;
    for (size_t i = 0; i < COUNT_OF(naming) && !name; i++) {
        name = name_in(table, naming[i]);
        name = is_id(layer_text(layer, name)) ? 0 : name;
    }
    Index label = layer_label(layer, table->name, name ? name : layer->tracks.items[track].name);
    layer->labels.items[label].role = role_of_table(layer_text(layer, table->name));
    return (Span){start_ns, duration_ns, track, label, read_arguments(table)};
}

static void add_interval(ExportTable *table, Span span) {
    Layer *layer = table->layer;
    int64_t depth = smaller(larger(0, number_in(table, COLUMN_DEPTH)), INT32_MAX);
    layer_cover(layer, span.start_ns, span_end(&span));
    PUSH(layer->intervals, span);
    PUSH(layer->nesting, (Nesting){span.duration_ns, NO_INDEX, NO_INDEX, (Index)depth});
    PUSH(layer->interval_command_buffers, number_in(table, COLUMN_COMMAND_BUFFER));
}

/* A signpost may end on another thread than it began on. */
static void add_signpost(ExportTable *table, ThreadValue owner, int64_t time_ns) {
    int64_t key[] = {owner.pid, number_in(table, COLUMN_SIGNPOST_ID), name_in(table, COLUMN_NAME),
                     cell(table, COLUMN_SUBSYSTEM).text};
    Text type = scratch_text(table, cell(table, COLUMN_EVENT_TYPE).text);
    if (text_is(type, "Begin")) {
        signposts_begin(&table->signposts, KEY(key), read_span(table, owner, time_ns, 0));
    } else if (text_is(type, "End")) {
        const Span *begun = signposts_end(&table->signposts, KEY(key));
        if (begun && begun->start_ns <= time_ns)
            add_interval(table, (Span){begun->start_ns, time_ns - begun->start_ns, begun->track, begun->label,
                                       begun->arguments});
        else
            layer_note(table->layer, NOTE_UNMATCHED_END, NO_TEXT);
    } else {
        Span event = read_span(table, owner, time_ns, 0);
        layer_cover(table->layer, time_ns, time_ns);
        PUSH(table->layer->instants, (Point){time_ns, event.track, event.label, event.arguments, 0, 'i', 0});
    }
}

static bool has(const ExportTable *table, ColumnRole role) {
    return table->roles[role] != NO_INDEX;
}

/* The column that gives a row's time tells what the row is. COLUMN_ROLE_COUNT for a row that tsdb does not store. */
static ColumnRole time_column(const ExportTable *table) {
    if (has(table, COLUMN_SAMPLE_TIME))
        return COLUMN_SAMPLE_TIME;
    if (has(table, COLUMN_START) && has(table, COLUMN_DURATION))
        return COLUMN_START;
    if (has(table, COLUMN_EVENT_TIME) && has(table, COLUMN_EVENT_TYPE) && has(table, COLUMN_SIGNPOST_ID))
        return COLUMN_EVENT_TIME;
    return table->has_schema ? COLUMN_ROLE_COUNT : COLUMN_START;
}

bool table_add_row(ExportTable *table, Error *error) {
    if (!table->has_schema) {
        table_reset_columns(table);
        for (Index i = 0; i < table->cells.count; i++) {
            Text tag = interner_key(&table->values->tags, table->cells.items[i].tag);
            table_declare_column(table, tag, tag);
        }
    } else if (table->cells.count != table->mnemonics.count) {
        return fail_damaged(error, 0, "the row has %u cells, but its schema has %u columns", table->cells.count,
                            table->mnemonics.count);
    }
    ThreadValue owner = read_owner(table);
    if (is_other_process(table->layer, owner.pid))
        return true;
    ColumnRole time = time_column(table);
    if (time == COLUMN_ROLE_COUNT) {
        layer_note(table->layer, NOTE_OTHER_TABLE, layer_text(table->layer, table->name));
        return true;
    }
    int64_t start_ns, duration_ns = 0;
    if (!read_time(table, time, &start_ns, error) ||
        (time == COLUMN_START && !read_time(table, COLUMN_DURATION, &duration_ns, error)))
        return false;
    if (start_ns == NO_NUMBER || duration_ns == NO_NUMBER)
        layer_note(table->layer, NOTE_NO_TIME, NO_TEXT);
    else if (time == COLUMN_SAMPLE_TIME)
        add_sample(table, owner, start_ns);
    else if (time == COLUMN_EVENT_TIME)
        add_signpost(table, owner, start_ns);
    else
        add_interval(table, read_span(table, owner, start_ns, duration_ns));
    return true;
}

void export_table_free(ExportTable *table) {
    free(table->cells.items);
    free(table->mnemonics.items);
    interner_free(&table->track_keys);
    free(table->tracks.items);
    free(table->stacks.copies.items);
    buffer_free(&table->template);
    buffer_free(&table->holes);

    signposts_free(&table->signposts);
}
