/* pprof's profile.proto. What records refer to often comes last, so the input is held, compressed, and gone through
 * twice. */
#include <inttypes.h>

#include "base/json.h"
#include "import/pprof/tables.h"

enum { MAX_SAMPLE_TYPES = 1000 };

typedef VECTOR(uint64_t) Integers;

typedef struct {
    Reading *reading;
    Tables tables;
    Index track;
    VECTOR(int64_t) scales;      /* By metric: what turns a value into its unit. */
    VECTOR(int64_t) records;     /* By weight: how many make it up. */
    VECTOR(int64_t) base_totals; /* By metric: of the records that `pprof -diff_base` marked as the base. */
    bool is_of_base;
    Integers locations, values;
    FrameList frames;
} Pprof;

/* The spellings that pprof knows, in any letter case and also in the plural. */
static const struct {
    const char *spellings, *unit;
    int64_t scale;
} units[] = {{"ns nanosecond", "ns", 1},
             {"us \xce\xbcs \xc2\xb5s microsecond", "ns", 1000},
             {"ms millisecond", "ns", 1000000},
             {"s sec second", "ns", 1000000000},
             {"min minute", "ns", 60000000000},
             {"hr hour", "ns", 3600000000000},
             {"b byte", "bytes", 1},
             {"kb kbyte kilobyte", "bytes", 1LL << 10},
             {"mb mbyte megabyte", "bytes", 1LL << 20},
             {"gb gbyte gigabyte", "bytes", 1LL << 30},
             {"tb tbyte terabyte", "bytes", 1LL << 40},
             {"pb pbyte petabyte", "bytes", 1LL << 50}};

static size_t find_unit(Text written) {
    if (written.length > 2 && text_is_ignoring_case(text_from(written, written.length - 1), "s") &&
        is_letter(written.bytes[written.length - 2]))
        written.length--;
    char *wanted = copy_text(written);
    size_t found = NOT_FOUND;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (Text rest = text_of(units[i].spellings); rest.length;)
            found = text_is_ignoring_case(text_take_word(&rest), wanted) ? i : found;
    free(wanted);
    return found;
}

static void add_metric(Pprof *pprof, Text name, Text written_unit) {
    Layer *layer = pprof->reading->layer;
    name = name.length ? name : TEXT("samples");
    size_t known = find_unit(written_unit);
    int64_t scale = known == NOT_FOUND ? 1 : units[known].scale;
    Text unit = known != NOT_FOUND                                    ? text_of(units[known].unit)
                : text_is(name, "samples") || text_is(name, "sample") ? TEXT("samples")
                                                                      : TEXT("count");
    if (known != NOT_FOUND && !text_is(written_unit, "bytes") && !text_ends(written_unit, "seconds"))
        layer_used_rule(layer, "units");
    Buffer unique = {0};
    buffer_add(&unique, name);
    for (int copy = 2; layer_metric(layer, buffer_text(&unique), unit) < pprof->scales.count; copy++) {
        unique.length = name.length;
        buffer_printf(&unique, "-%d", copy);
    }
    PUSH(pprof->scales, scale);
    PUSH(pprof->base_totals, 0);
    buffer_free(&unique);
}

static bool add_metrics(Pprof *pprof) {
    const Tables *tables = &pprof->tables;
    Error *error = pprof->reading->error;
    if (!tables->types.entries.count)
        return fail(error, "the profile is cut off or damaged: it has no sample type, so nothing can be salvaged");
    if (tables->types.entries.count > MAX_SAMPLE_TYPES)
        return fail(error, "the profile has more sample types than the limit of 1,000");
    for (Index i = 0; i < tables->types.entries.count; i++) {
        const Entry *type = &tables->types.entries.items[i];
        Varints strings;
        if (!type->is_sound || !read_varints(entry_bytes(tables, type), &strings))
            return fail(
                error, "at byte %" PRId64 ", a sample type is damaged or has lost its name, so nothing can be salvaged",
                type->offset);
        add_metric(pprof, table_string(tables, strings.of[TYPE_NAME]), table_string(tables, strings.of[TYPE_UNIT]));
    }
    return true;
}

/* Repeated integers come packed or one by one. */
static bool add_integers(const ProtoField *field, Integers *integers) {
    if (field->type == WIRE_VARINT)
        PUSH(*integers, field->value);
    for (Text rest = field->bytes; rest.length;) {
        PUSH(*integers, 0);
        if (field->type != WIRE_BYTES || proto_take_varint(&rest, &LAST(*integers)) != PROTO_OK)
            return false;
    }
    return true;
}

static bool is_base_label(const Pprof *pprof, Text label) {
    Varints strings;
    return read_varints(label, &strings) &&
           text_is(table_string(&pprof->tables, strings.of[LABEL_KEY]), "pprof::base") &&
           text_is(table_string(&pprof->tables, strings.of[LABEL_TEXT]), "true");
}

static bool parse_record(Pprof *pprof, Text record) {
    bool has_label = pprof->is_of_base = false;
    pprof->locations.count = pprof->values.count = 0;
    for (ProtoField field; record.length;) {
        if (proto_take_field(&record, &field) != PROTO_OK ||
            (field.number == RECORD_LOCATIONS && !add_integers(&field, &pprof->locations)) ||
            (field.number == RECORD_VALUES && !add_integers(&field, &pprof->values)))
            return false;
        bool marks_base = field.number == RECORD_LABEL && is_base_label(pprof, field.bytes);
        pprof->is_of_base |= marks_base;
        has_label |= field.number == RECORD_LABEL && !marks_base;
    }
    if (has_label)
        layer_note(pprof->reading->layer, NOTE_LABELS_IGNORED, NO_TEXT);
    return true;
}

static bool scale_values(Pprof *pprof) {
    for (Index i = 0; i < pprof->values.count; i++) {
        int64_t scaled;
        if (__builtin_mul_overflow((int64_t)pprof->values.items[i], pprof->scales.items[i], &scaled) ||
            !metric_has_room(pprof->reading->layer, i, scaled))
            return false;
        pprof->values.items[i] = (uint64_t)scaled;
    }
    return true;
}

static void weigh_record(Pprof *pprof) {
    Layer *layer = pprof->reading->layer;
    for (Index metric = 0, stack = NO_INDEX; metric < pprof->values.count; metric++) {
        if (!pprof->values.items[metric])
            continue;
        stack = stack == NO_INDEX ? layer_stack(layer, pprof->frames.items, pprof->frames.count) : stack;
        Index weight = layer_weigh(layer, metric, pprof->track, stack, (int64_t)pprof->values.items[metric]);
        if (weight == pprof->records.count)
            PUSH(pprof->records, 0);
        pprof->records.items[weight]++;
        add_to(&pprof->base_totals.items[metric], pprof->is_of_base ? llabs((int64_t)pprof->values.items[metric]) : 0);
    }
}

static bool read_record(void *context, const ProtoField *field) {
    Pprof *pprof = context;
    Reading *reading = pprof->reading;
    if (field->number != PROFILE_RECORD)
        return true;
    if (!parse_record(pprof, field->bytes))
        return damaged_here(reading, "a record is not well formed");
    if (pprof->values.count != pprof->scales.count)
        return damaged_here(reading, "a record has %u values, but the profile has %u sample types", pprof->values.count,
                            pprof->scales.count);
    if (!scale_values(pprof))
        return damaged_here(reading, "a record's value is too large to be summed in 64 bits");
    pprof->frames.count = 0;
    for (Index i = 0; i < pprof->locations.count; i++) {
        Entry *location = find_entry(&pprof->tables.locations, pprof->locations.items[i]);
        if (!location)
            return damaged_here(reading, "a record refers to location %" PRIu64 ", which is not defined",
                                pprof->locations.items[i]);
        add_location(&pprof->tables, location, &pprof->frames);
        if (!check_stack_limits(reading, pprof->frames.count))
            return false;
    }
    weigh_record(pprof);
    return true;
}

static Index find_default(const Pprof *pprof) {
    const Layer *layer = pprof->reading->layer;
    Text named = table_string(&pprof->tables, pprof->tables.default_type);
    Index chosen = layer->metrics.count - 1;
    for (Index i = 0; i < layer->metrics.count; i++) {
        if (text_equals(named, layer_text(layer, layer->metrics.items[i].name)))
            return i;
        chosen = layer->metrics.items[i].magnitude ? i : chosen;
    }
    return chosen;
}

/* The metric whose values are the samples, or NO_INDEX. */
static Index find_counted(const Layer *layer) {
    for (Index i = 0; i < layer->metrics.count; i++)
        if (text_is(layer_text(layer, layer->metrics.items[i].unit), "samples"))
            return i;
    for (Index i = layer->default_metric + 1; i-- > 0;)
        if (text_is(layer_text(layer, layer->metrics.items[i].unit), "count"))
            return i;
    return NO_INDEX;
}

static void add_samples(const Pprof *pprof) {
    Layer *layer = pprof->reading->layer;
    layer->default_metric = find_default(pprof);
    Index counted = find_counted(layer);
    for (Index i = 0; i < pprof->records.count; i++) {
        const Weight *weight = &layer->weights.items[i];
        if (weight->metric == (counted == NO_INDEX ? layer->default_metric : counted))
            add_untimed_samples(layer, weight, counted == NO_INDEX ? pprof->records.items[i] : weight->amount);
    }
    if (counted == NO_INDEX || !text_is(layer_text(layer, layer->metrics.items[counted].unit), "samples"))
        json_add_member(&layer->metadata, "samples_count",
                        cell_text(counted == NO_INDEX ? TEXT("the profile's records")
                                                      : layer_text(layer, layer->metrics.items[counted].name)));
    if ((int64_t)pprof->tables.duration_ns > 0)
        json_add_member(&layer->metadata, "duration_seconds", cell_real((double)pprof->tables.duration_ns / 1e9));
}

static void keep_base_totals(const Pprof *pprof) {
    Layer *layer = pprof->reading->layer;
    for (Index i = 0; i < layer->metrics.count; i++)
        layer->metrics.items[i].base_total = pprof->base_totals.items[i];
}

static bool check_default(Pprof *pprof) {
    return table_string(&pprof->tables, pprof->tables.default_type).bytes ||
           damaged_here(pprof->reading, "the default sample type is string %" PRIu64 ", which is not defined",
                        pprof->tables.default_type);
}

static bool read_pprof(Reading *reading) {
    Pprof pprof = {.reading = reading, .tables.reading = reading};

    pprof.track = layer_track(reading->layer, (Track){.kind = TRACK_THREAD});
    input_hold(reading->input);
    bool ok = read_tables(&pprof.tables) && add_metrics(&pprof) && check_default(&pprof);
    input_replay(reading->input);
    ok = ok && each_field(reading, true, read_record, &pprof);
    if (ok) {
        add_samples(&pprof);
        keep_base_totals(&pprof);
    }
    tables_free(&pprof.tables);
    free(pprof.scales.items);
    free(pprof.base_totals.items);
    free(pprof.records.items);
    free(pprof.locations.items);
    free(pprof.values.items);
    free(pprof.frames.items);
    return ok;
}

const Format pprof_format = {
    .name = "pprof", .medium = READS_BYTES, .recognizes = pprof_recognizes, .read = read_pprof};
