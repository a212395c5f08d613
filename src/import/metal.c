/* Metal stage-counter logs. Their lines are receipts, so each one is checked, and so is each whole command buffer. */
#include <inttypes.h>
#include <math.h>

#include "base/sort.h"
#include "import/format.h"
#include "import/log_line.h"

#define MARKER "ds4: stage-counter"

enum { MOST_TICK_DECIMALS = 18 };
static const int64_t largest_tick_scale = 1000000000000000000;
static const double ms_tolerance = 0.000002, cover_factor = 1.05, cover_allowance_ms = 0.002;

typedef enum {
    CB,
    STAGE,
    VALID,
    START,
    END,
    MS,
    DISPATCHES,
    FIRST,
    LAST_KERNEL,
    ROWS,
    STAGES,
    DROPPED,
    RESOLVED,
    NS_PER_TICK,
    CB_MS,
    FIELD_COUNT
} Field;

static const char *const field_names[FIELD_COUNT] = {"cb",     "stage",           "valid",    "start",       "end",
                                                     "ms",     "qwen_dispatches", "first",    "last",        "rows",
                                                     "stages", "dropped",         "resolved", "ns_per_tick", "cb_ms"};

/* What checking a command buffer needs beyond its record, under the same index. */
typedef struct {
    int64_t line;
    int64_t scaled_ns_per_tick, tick_scale; /* A fraction: a day's ticks times a double would be off by nanoseconds. */
    bool is_damaged;
} Header;

typedef struct {
    Reading *reading;
    Layer *layer;
    Text fields[FIELD_COUNT];
    Interner numbers;
    VECTOR(Header) headers;
} Reader;

static bool bad_field(const Reader *reader, Field field, const char *problem) {
    Error *error = reader->reading->error;
    int64_t line = reader->reading->input->line;
    if (!reader->fields[field].bytes)
        return fail_damaged(error, line, "the field %s is missing", field_names[field]);
    if (field == CB)
        return fail_damaged(error, line, "cb=%.*s %s", QUOTED(reader->fields[CB]), problem);
    return fail_damaged(error, line, "command buffer %.*s has %s=%.*s, %s", QUOTED(reader->fields[CB]),
                        field_names[field], QUOTED(reader->fields[field]), problem);
}

static bool read_count(const Reader *reader, Field field, int64_t *value) {
    return (parse_integer(reader->fields[field], value) && *value >= 0) ||
           bad_field(reader, field, field == CB ? "is not a whole number" : "which is not a whole number");
}

static bool expect(const Reader *reader, Field field, int64_t wanted) {
    int64_t value;
    return read_count(reader, field, &value) &&
           (value == wanted || bad_field(reader, field, "so its timings are incomplete"));
}

/* Reads every word even after a bad one, since --salvage needs to know the command buffer. */
static bool split_fields(Reader *reader, Text words) {
    memset(reader->fields, 0, sizeof reader->fields);
    Error *error = reader->reading->error;
    bool ok = true;
    for (Text word; (word = text_take_word(&words)).length;) {
        size_t equals = text_find_byte(word, '=');
        if (equals == NOT_FOUND) {
            ok = ok &&
                 fail_damaged(error, reader->reading->input->line, "the word \"%.*s\" is not key=value", QUOTED(word));
            continue;
        }
        int field = 0;
        while (field < FIELD_COUNT &&
               (word.bytes[0] != field_names[field][0] || !text_is(text_before(word, equals), field_names[field])))
            field++;
        if (field < FIELD_COUNT && reader->fields[field].bytes)
            ok = ok &&
                 fail_damaged(error, reader->reading->input->line, "the field %s is there twice", field_names[field]);
        else if (field < FIELD_COUNT)
            reader->fields[field] = text_from(word, equals + 1);
    }
    return ok;
}

static bool read_tick_length(Text text, Header *header) {
    header->tick_scale = 1;
    if (parse_integer(text, &header->scaled_ns_per_tick))
        return header->scaled_ns_per_tick > 0;
    header->tick_scale = largest_tick_scale;
    for (int decimals = MOST_TICK_DECIMALS; decimals >= 0; decimals--, header->tick_scale /= 10)
        if (parse_scaled(text, decimals, &header->scaled_ns_per_tick) == NUMBER_OK)
            return header->scaled_ns_per_tick > 0;
    return false;
}

static bool read_header(Reader *reader, Index index) {
    CommandBuffer *buffer = &reader->layer->command_buffers.items[index];

    if (!read_count(reader, STAGES, &buffer->stages) || !expect(reader, RESOLVED, 1) || !expect(reader, DROPPED, 0) ||
        (reader->fields[ROWS].bytes && !read_count(reader, ROWS, &buffer->rows)))
        return false;
    if (!read_tick_length(reader->fields[NS_PER_TICK], &reader->headers.items[index]))
        return bad_field(reader, NS_PER_TICK, "which is not a number above 0");
    return (parse_real(reader->fields[CB_MS], &buffer->gpu_ms) && buffer->gpu_ms > 0) ||
           bad_field(reader, CB_MS, "which is not a finite number above 0");
}

static bool read_times(const Reader *reader, const Header *header, Stage *stage) {
    int64_t start, end, scaled_ns_per_tick = header->scaled_ns_per_tick, tick_scale = header->tick_scale;
    double ms;
    if (!read_count(reader, START, &start) || !read_count(reader, END, &end))
        return false;
    if (end < start)
        return bad_field(reader, END, "which is before its start");
    stage->start_ns = scale_time(start, scaled_ns_per_tick, tick_scale);
    stage->duration_ns = scale_time(end - start, scaled_ns_per_tick, tick_scale);
    if (stage->start_ns == NO_NUMBER || stage->duration_ns == NO_NUMBER)
        return bad_field(reader, END, "which is out of range");
    if (!parse_real(reader->fields[MS], &ms))
        return bad_field(reader, MS, "which is not a finite number");
    double ticks_ms = (double)(end - start) * ((double)scaled_ns_per_tick / (double)tick_scale) / 1e6;
    return fabs(ms - ticks_ms) <= ms_tolerance * (1 + 1e-6) ||
           bad_field(reader, MS, "which is not what its ticks give");
}

static bool is_start_of_known_name(const Layer *layer, Text name) {
    for (Index i = 0; i < interner_count(&layer->strings); i++)
        if (text_equals(text_before(interner_key(&layer->strings, i), name.length), name))
            return interner_find(&layer->strings, name) == NO_INDEX;
    return false;
}

static bool read_stage(Reader *reader, Index index) {
    Layer *layer = reader->layer;
    Stage stage = {.command_buffer = index, .line = (Index)reader->reading->input->line};
    Encoder encoder;
    int64_t position;
    if (!read_count(reader, STAGE, &position) || !expect(reader, VALID, 1) ||
        !read_times(reader, &reader->headers.items[index], &stage) ||
        !read_count(reader, DISPATCHES, &encoder.dispatches))
        return false;
    if (position >= smaller(layer->command_buffers.items[index].stages, NO_INDEX))
        return bad_field(reader, STAGE, "which is past the stages that its header announces");
    if (!reader->fields[FIRST].length || !reader->fields[LAST_KERNEL].length)
        return bad_field(reader, reader->fields[FIRST].length ? LAST_KERNEL : FIRST, "which is empty");
    if (reader->reading->input->line_is_unended && is_start_of_known_name(layer, reader->fields[LAST_KERNEL]))
        return bad_field(reader, LAST_KERNEL, "which the end of the file seems to have cut off");
    encoder.first_kernel = layer_string(layer, reader->fields[FIRST]);
    encoder.last_kernel = layer_string(layer, reader->fields[LAST_KERNEL]);
    stage.stage = (Index)position;
    stage.encoder = intern(&layer->encoders, KEY(encoder));
    PUSH(layer->stages, stage);
    return true;
}

static bool read_receipt(Reader *reader, Text words) {
    bool ok = split_fields(reader, words), is_header = reader->fields[STAGES].bytes;
    int64_t number;
    if (!parse_integer(reader->fields[CB], &number))
        return (ok && read_count(reader, CB, &number)) || salvage_damage(reader->reading);
    Index index = intern(&reader->numbers, KEY(number));
    bool is_new = index >= reader->headers.count;
    if (is_new) {
        PUSH(reader->headers, (Header){.line = reader->reading->input->line});
        PUSH(reader->layer->command_buffers, (CommandBuffer){.number = number, .rows = NO_NUMBER});
    } else if (reader->headers.items[index].is_damaged) {
        reader->reading->error->kind = ERROR_NONE; /* Already counted as lost. */
        return true;
    }
    if (ok && is_header)
        ok = is_new ? read_header(reader, index)
                    : bad_field(reader, CB, "was seen before; did two processes write this log?");
    else if (ok)
        ok =
            is_new ? bad_field(reader, CB, "has no header (a line with stages=) before it") : read_stage(reader, index);
    reader->headers.items[index].is_damaged = !ok;
    return ok || salvage_damage(reader->reading);
}

static int by_buffer_and_stage(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Stage *a = first, *b = second;
    return a->command_buffer != b->command_buffer ? ORDER(a->command_buffer, b->command_buffer)
                                                  : ORDER(a->stage, b->stage);
}

static int by_start(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(((const Stage *)a)->start_ns, ((const Stage *)b)->start_ns);
}

static double covered_ms(const Stage *stages, Index count) {
    Index *order = sorted_order(stages, count, sizeof *stages, by_start, NULL);
    int64_t covered_ns = 0, reach = 0;
    for (const Index *at = order; at < order + count; at++)
        covered_ns += cover(&reach, stages[*at].start_ns, stages[*at].start_ns + stages[*at].duration_ns);
    free(order);
    return (double)covered_ns / 1e6;
}

static bool check_buffer(const Reader *reader, Index index, Index first, Index count) {
    const CommandBuffer *buffer = &reader->layer->command_buffers.items[index];
    const Stage *stages = count ? &reader->layer->stages.items[first] : NULL;
    Error *error = reader->reading->error;
    int64_t line = reader->headers.items[index].line;
    Index sound = 0;
    while (sound < count && stages[sound].stage == sound)
        sound++;
    if (sound < count && stages[sound].stage < sound)
        return fail_damaged(error, stages[sound].line, "command buffer %" PRId64 " has stage=%u, which was seen before",
                            buffer->number, stages[sound].stage);
    if (sound < buffer->stages)
        return fail_damaged(error, line, "command buffer %" PRId64 " has stages=%" PRId64 ", but stage %u is missing",
                            buffer->number, buffer->stages, sound);
    double covered = count ? covered_ms(stages, count) : 0;
    return covered <= buffer->gpu_ms * cover_factor + cover_allowance_ms ||
           fail_damaged(error, line, "command buffer %" PRId64 " has cb_ms=%.9g, but its stages cover %.9g ms",
                        buffer->number, buffer->gpu_ms, covered);
}

/* Checks each command buffer as a whole, and closes the gaps that damaged ones leave. */
static bool keep_sound_buffers(Reader *reader) {
    Layer *layer = reader->layer;
    SORT(layer->stages, by_buffer_and_stage, NULL);
    Index kept_buffers = 0, kept_stages = 0;
    for (Index index = 0, first = 0, end = 0; index < reader->headers.count; index++, first = end) {
        while (end < layer->stages.count && layer->stages.items[end].command_buffer == index)
            end++;
        if (reader->headers.items[index].is_damaged)
            continue;
        if (!check_buffer(reader, index, first, end - first)) {
            if (!salvage_damage(reader->reading))
                return false;
            continue;
        }
        for (Index i = first; i < end; i++) {
            Stage stage = layer->stages.items[i];
            stage.command_buffer = kept_buffers;
            layer_cover(layer, stage.start_ns, stage.start_ns + stage.duration_ns);
            layer->stages.items[kept_stages++] = stage;
        }
        layer->command_buffers.items[kept_buffers++] = layer->command_buffers.items[index];
    }
    layer->command_buffers.count = kept_buffers;
    layer->stages.count = kept_stages;
    return true;
}

/* The words after the marker, or NO_TEXT. A line that ends with the marker is a receipt that was cut short. */
static Text receipt_in(Text line) {
    for (size_t at; (at = text_find(line, MARKER)) != NOT_FOUND;) {
        line = text_from(line, at + strlen(MARKER));
        if (!line.length || is_space(line.bytes[0]))
            return line;
    }
    return NO_TEXT;
}

static bool claims_line(Text line) {
    return receipt_in(line).bytes;
}

static bool read_metal(Reading *reading) {
    Reader reader = {.reading = reading, .layer = reading->layer};
    bool ok = true, any = false;
    Buffer plain = {0};
    for (Text line; ok && input_line(reading->input, &line);) {
        Text words = receipt_in(plain_log_line(line, &plain));
        reader.layer->place = AT_LINE(reading->input->line);
        any |= words.bytes != NULL;
        ok = !words.bytes || read_receipt(&reader, words);
    }
    buffer_free(&plain);
    if (!any)
        ok = fail_as(reading->error, ERROR_NOT_CAPTURE, 0,
                     "no line has \"" MARKER
                     "\"; run the server with DS4_METAL_STAGE_PROFILE=1 and keep its standard error");
    ok = ok && keep_sound_buffers(&reader);
    layer_track(reader.layer, (Track){.kind = TRACK_GPU, .name = layer_string(reader.layer, TEXT("Metal stages"))});
    interner_free(&reader.numbers);
    free(reader.headers.items);
    return ok;
}

const Format metal_format = {.name = "metal", .traits = "stages", .claims_line = claims_line, .read = read_metal};
