#include "import/chrome/samples.h"

#include "base/json.h"
#include "base/sort.h"
#include "import/chrome/devices.h"

/* Numbers and strings read alike. The result lies in `out`; it is NO_TEXT for a missing value or null. */
static Text unquoted(Text value, Buffer *out) {
    if (!value.length || text_is(value, "null"))
        return NO_TEXT;
    out->length = 0;
    json_add_unquoted(out, value);
    return out->length ? buffer_text(out) : TEXT("");
}

/* Finds the members whose `keys`, with their quotes and colons, an entry has. */
static void find_members(Text entry, const char *const *keys, Text *values, size_t count) {
    for (Text rest = text_starts(entry, "{") ? text_inside(entry, "{", "}") : NO_TEXT; rest.length;) {
        Text member = json_take_value(&rest);
        for (size_t i = 0; i < count; i++)
            if (text_take(&member, keys[i]))
                values[i] = member;
    }
}

static int64_t read_number(Sampling *sampling, Text value, int decimals) {
    int64_t number;
    return parse_scaled(unquoted(value, &sampling->scratch), decimals, &number) == NUMBER_OK ? number : NO_NUMBER;
}

/* A number is the same id when a tool has saved it again as 4.0. */
static int64_t frame_id(Sampling *sampling, Text id) {
    int64_t number;
    if (text_ends(id, ".0") && parse_integer(text_before(id, id.length - 2), &number))
        id.length -= 2;
    return id.bytes ? (int64_t)intern(&sampling->frame_ids, id) : NO_NUMBER;
}

/* Hermes ends a name with the place that was running, "f(app.js:12:5)", which would split a function by line. */
static Frame read_frame(Sampling *sampling, Text name, int64_t function_line) {
    Layer *layer = sampling->threads->layer;
    size_t opening = text_find_byte(name, '(');
    if (function_line < 0 || function_line > UINT32_MAX || opening == NOT_FOUND || !text_ends(name, ")"))
        return (Frame){.symbol = name.length ? layer_string(layer, name) : 0};
    Text place = text_from(name, opening + 1);
    for (int numbers = 0; numbers < 2; numbers++)
        place = text_before(place, text_find_last_byte(place, ':'));
    Buffer url = {0};
    buffer_add(&url, place);
    v8_clean_url(&url);
    name = text_before(name, opening);
    Frame frame =
        v8_frame(layer, text_is(name, "anonymous") ? NO_TEXT : name, buffer_text(&url), (uint32_t)function_line);
    buffer_free(&url);
    return frame;
}

void sampling_add_frames(Sampling *sampling, Text entries) {
    enum { NAME, PARENT, FUNCTION_LINE, KEYS };
    static const char *const keys[] = {"\"name\":", "\"parent\":", "\"funcLine\":"};
    Buffer *scratch = &sampling->scratch;
    while (entries.length) {
        Text entry = json_take_value(&entries), values[KEYS] = {0};
        if (text_starts(entry, "\"")) {
            unquoted(json_take_string(&entry), scratch);
            text_take(&entry, ":");
        } else { /* In an array, its position is its id. */
            scratch->length = 0;
            buffer_printf(scratch, "%u", sampling->tree.nodes.count);
        }
        V8Node node = {.id = frame_id(sampling, buffer_text(scratch))};
        find_members(entry, keys, values, KEYS);
        node.parent = frame_id(sampling, unquoted(values[PARENT], scratch));
        int64_t function_line = read_number(sampling, values[FUNCTION_LINE], 0);
        node.frame = read_frame(sampling, unquoted(values[NAME], scratch), function_line);
        PUSH(sampling->tree.nodes, node);
    }
}

static void add_sample(Sampling *sampling, Sample sample, Text leaf) {
    if (sample.time == NO_NUMBER) {
        layer_note(sampling->threads->layer, NOTE_NO_TIME, TEXT("a sample has no ts"));
    } else if (llabs(sample.time) > TIME_LIMIT_NS || sample.amount < 0 || sample.amount > LARGEST_WEIGHT) {
        sampling->tree.flaw = "a sample's ts or weight is no number, or is out of range";
    } else {
        sampling->has_weights |= sample.amount != 1;
        PUSH(sampling->samples, sample);
        PUSH(sampling->tree.leaves, frame_id(sampling, leaf));
    }
}

void sampling_add_event(Sampling *sampling, Index thread, int64_t time_ns, Text leaf) {
    add_sample(sampling, (Sample){.time = time_ns, .amount = 1, .track = thread, .processor = -1}, leaf);
}

static int64_t read_weight(Sampling *sampling, Text value) {
    Text digits = unquoted(value, &sampling->scratch);
    int64_t weight = digits.bytes ? read_number(sampling, value, 0) : 1;
    double exact;
    if (digits.bytes && weight >= 0 && parse_real(buffer_text(&sampling->scratch), &exact) && exact != (double)weight)
        layer_note(sampling->threads->layer, NOTE_ROUNDED_WEIGHTS, NO_TEXT);
    return weight;
}

void sampling_add_samples(Sampling *sampling, Text entries) {
    enum { TIME, PID, TID, CPU, NAME, WEIGHT, LEAF, KEYS };
    static const char *const keys[] = {
        "\"ts\":", "\"pid\":", "\"tid\":", "\"cpu\":", "\"name\":", "\"weight\":", "\"sf\":"};
    while (entries.length) {
        Text values[KEYS] = {0};
        find_members(json_take_value(&entries), keys, values, KEYS);
        Sample sample = {.time = read_number(sampling, values[TIME], 3)};
        sample.amount = read_weight(sampling, values[WEIGHT]);
        int64_t cpu = read_number(sampling, values[CPU], 0);
        sample.processor = cpu >= 0 && cpu <= INT32_MAX ? (int32_t)cpu : -1;
        sample.track = threads_find(sampling->threads, unquoted(values[PID], &sampling->pid),
                                    unquoted(values[TID], &sampling->tid));
        Text name = unquoted(values[NAME], &sampling->scratch);
        if (name.length && !text_is(name, "samples"))
            sample.weight_unit = layer_string(sampling->threads->layer, name);
        add_sample(sampling, sample, unquoted(values[LEAF], &sampling->scratch));
    }
}

/* The format gives samples no pid, so one without joins the thread that has its tid, if there is only one. */
static void find_tracks(Sampling *sampling) {
    Threads *threads = sampling->threads;
    Index *owners = allocate(string_id_count(threads->layer), sizeof *owners); /* By tid, plus 1. */
    for (Index i = 0; i < threads->list.count; i++)
        if (threads->list.items[i].pid)
            vote(&owners[threads->list.items[i].tid], i + 1);
    for (Index i = 0; i < sampling->samples.count; i++) {
        Index *track = &sampling->samples.items[i].track;
        const Thread *thread = &threads->list.items[*track];
        Index owner = thread->pid ? 0 : owners[thread->tid];
        *track = threads_track(threads, owner && owner != AMBIGUOUS ? owner - 1 : *track, TRACK_THREAD);
    }
    free(owners);
}

static int by_track(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(((const Sample *)a)->track, ((const Sample *)b)->track);
}

typedef struct {
    int64_t first_ns, last_ns;
    bool exists;
} Range;

static void widen(Range *range, int64_t time_ns) {
    if (time_ns != NO_NUMBER)
        *range = range->exists ? (Range){smaller(range->first_ns, time_ns), larger(range->last_ns, time_ns), true}
                               : (Range){time_ns, time_ns, true};
}

static void add_thread(const Sampling *sampling, Sample *samples, Index count, Range profiled) {
    Layer *layer = sampling->threads->layer;
    Range own = {0};
    for (Index i = 0; i < count; i++)
        widen(&own, samples[i].time);
    if (profiled.exists && own.first_ns < profiled.last_ns && profiled.first_ns < own.last_ns) {
        notes_add(&layer->notes, NOTE_SECOND_PROFILER, count, (Place){0}, NO_TEXT);
        return;
    }
    if (!sampling->has_weights)
        v8_find_lengths(layer, samples, count);
    layer_cover(layer, own.first_ns, own.last_ns);
    for (Index i = 0; i < count; i++)
        PUSH(layer->samples, samples[i]);
    layer_used_rule(layer, "profile_samples");
}

static void add_threads(Sampling *sampling) {
    const Layer *layer = sampling->threads->layer;
    Range *profiled = allocate(layer->tracks.count, sizeof *profiled);
    for (Index i = 0; i < layer->samples.count; i++)
        widen(&profiled[layer->samples.items[i].track], layer->samples.items[i].time);
    SORT(sampling->samples, by_track, NULL);
    Sample *all = sampling->samples.items;
    for (Index first = 0, end = 0; first < sampling->samples.count; first = end) {
        while (end < sampling->samples.count && all[end].track == all[first].track)
            end++;
        add_thread(sampling, all + first, end - first, profiled[all[first].track]);
    }
    free(profiled);
}

bool sampling_finish(Sampling *sampling, Reading *reading) {
    Layer *layer = reading->layer;
    layer->place = (Place){0};
    if (sampling->tree.flaw && !damaged_here(reading, "%s", sampling->tree.flaw))
        return false;
    if (!sampling->samples.count) {
        if (!layer->notes.kinds[NOTE_UNMATCHED_STACK].count)
            notes_add(&layer->notes, NOTE_UNMATCHED_STACK, sampling->tree.nodes.count, layer->place,
                      TEXT("stackFrames"));
        return true;
    }
    Index *stacks = allocate_indexes(sampling->samples.count);
    bool ok = v8_find_stacks(reading, &sampling->tree, stacks);
    for (Index i = 0; i < sampling->samples.count; i++)
        sampling->samples.items[i].stack = stacks[i];
    free(stacks);
    if (ok) {
        find_tracks(sampling);
        add_threads(sampling);
    }
    return ok;
}

void sampling_free(Sampling *sampling) {
    v8_profile_free(&sampling->tree);
    interner_free(&sampling->frame_ids);
    free(sampling->samples.items);
    buffer_free(&sampling->pid);
    buffer_free(&sampling->tid);
    buffer_free(&sampling->scratch);
}
