#include "import/etw/etw.h"

#include <inttypes.h>

enum { FIRST_LINE_BYTES = 64 << 10 };

Index etw_track(Layer *layer, EtwThreads *threads, int64_t pid, int64_t tid, Text process_name) {
    int64_t key[] = {pid, tid};
    Index index = intern(&threads->keys, KEY(key));
    if (index == layer->tracks.count) {
        Track track = {.kind = TRACK_THREAD, .pid = layer_number(layer, pid)};
        track.tid = layer_number(layer, tid);
        track.process_name = layer_string(layer, process_name);
        track.is_idle = tid == 0;
        track.name = track.is_idle ? layer_string(layer, TEXT("Idle")) : 0;
        PUSH(layer->tracks, track);
    }
    return index;
}

Frame etw_frame(Layer *layer, Text symbol) {
    Frame frame = {.symbol = symbol.length ? layer_string(layer, symbol) : 0};
    size_t module_end = text_find_byte(symbol, '!');
    module_end = module_end == NOT_FOUND ? text_find(symbol, "+0x") : module_end;
    frame.module = module_end == NOT_FOUND ? 0 : layer_string(layer, text_before(symbol, module_end));
    return frame;
}

static Text first_line(Input *input) {
    Text head = text_trim_start(input_peek(input, FIRST_LINE_BYTES));
    return text_take_until(&head, '\n');
}

static Certainty recognizes(Input *input) {
    Text line = first_line(input);
    return text_starts(line, "{") && text_contains(line, "\"qpc\"") ? SURELY : SURELY_NOT;
}

static bool read_etw(Reading *reading) {
    Layer *layer = reading->layer;
    layer->target_pid = reading->options->pid;
    /* A first line that is damaged may have lost its brace, but not every key. */
    Text head = text_before(input_peek(reading->input, FIRST_LINE_BYTES), FIRST_LINE_BYTES);
    bool is_json = text_starts(text_trim_start(head), "{") || text_contains(head, "\"qpc\"");
    if (!(is_json ? read_etw_json_lines : read_xperf_dump)(reading))
        return false;
    if (layer->target_pid != NO_NUMBER && !layer->samples.count)
        return fail(reading->error, "process %" PRId64 " has no samples; leave out --pid to import every process",
                    layer->target_pid);
    for (Index i = 0; i < layer->samples.count; i++) {
        int64_t time_ns = layer_sample_time_ns(layer, &layer->samples.items[i]);
        layer_cover(layer, time_ns, time_ns);
    }
    return true;
}

const Format etw_format = {
    .name = "etw",
    .traits = "sample_windows",
    .recognizes = recognizes,
    .claims_line = is_xperf_line,
    .read = read_etw,
};
