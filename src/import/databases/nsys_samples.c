/* The CPU samples in an export of Nsight Systems. */
#include "import/databases/nsys.h"
#include "layer/stacks.h"

typedef struct {
    Nsys *nsys;
    int64_t id; /* Of the sample whose frames are being read. */
    FrameList frames;
    Interner ids;
    VECTOR(Index) stacks; /* By those. */
} Samples;

static void finish_stack(Samples *samples) {
    if (samples->frames.count && intern(&samples->ids, KEY(samples->id)) == samples->stacks.count)
        PUSH(samples->stacks, layer_stack(samples->nsys->reading->layer, samples->frames.items, samples->frames.count));
    samples->frames.count = 0;
}

static void read_frame(void *context, DatabaseRow *row) {
    Samples *samples = context;
    Layer *layer = row->reading->layer;
    int64_t id = row_integer(row, 1);
    Frame frame = {.symbol = row_string(row, 2, &samples->nsys->strings)};
    char *module = copy_text(text_base_name(layer_text(layer, row_string(row, 3, &samples->nsys->strings))));
    frame.module = *module ? layer_string(layer, text_of(module)) : 0;
    free(module);
    frame.has_address = row_optional(row, 4) > 0 && parse_unsigned(layer_text(layer, frame.symbol), &frame.address);
    frame.symbol = frame.has_address ? 0 : frame.symbol;
    if (row->is_damaged)
        return;
    if (id != samples->id)
        finish_stack(samples);
    samples->id = id;
    Text name = layer_text(layer, frame.symbol);
    if (text_is(name, "[Max depth]") || text_is(name, "[Broken backtraces]")) {
        layer_note(layer, NOTE_CUT_STACKS, name);
        layer_used_rule(layer, "markers");
        return;
    }
    PUSH(samples->frames, layer_frame(layer, frame));
}

static void read_sample(void *context, DatabaseRow *row) {
    Samples *samples = context;
    Layer *layer = row->reading->layer;
    int64_t id = row_integer(row, 1), time_ns = row_time(row, 2), thread = row_integer(row, 3),
            cpu = row_optional(row, 4);
    if (row->is_damaged)
        return;
    Index index = interner_find(&samples->ids, KEY(id));
    Sample sample = {.time = time_ns,
                     .amount = 1,
                     .track = activity_thread(&samples->nsys->activity, nsys_owner(thread)),
                     .processor = cpu >= 0 && cpu <= INT32_MAX ? (int32_t)cpu : -1};
    sample.stack = index < samples->stacks.count ? samples->stacks.items[index] : layer_stack(layer, NULL, 0);
    layer_cover(layer, time_ns, time_ns);
    PUSH(layer->samples, sample);
}

bool read_nsys_samples(Nsys *nsys) {
    Samples samples = {.nsys = nsys};
    bool ok = each_row(nsys->reading, "SAMPLING_CALLCHAINS",
                       "SELECT rowid, id, symbol, module, unresolved FROM SAMPLING_CALLCHAINS ORDER BY id, stackDepth",
                       read_frame, &samples);
    finish_stack(&samples);
    ok = ok && each_row(nsys->reading, "COMPOSITE_EVENTS",
                        "SELECT rowid, id, start, globalTid, cpu FROM COMPOSITE_EVENTS", read_sample, &samples);
    free(samples.frames.items);
    interner_free(&samples.ids);
    free(samples.stacks.items);
    return ok;
}
