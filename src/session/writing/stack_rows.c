/* The rows of a layer's frames, stacks and samples. */
#include <inttypes.h>

#include "layer/stacks.h"
#include "session/writing/rows.h"

static Cell if_positive(int64_t number) {
    return number > 0 ? cell_integer(number) : NULL_CELL;
}

static void frame_row(RowSource *w, Index i, Row *row) {
    const Frame *frame = &w->layer->frames.items[i];
    buffer_printf(&w->scratch, "0x%" PRIx64, frame->address);
    put(row, "module", string_cell(w, frame->module));
    put(row, "address", frame->has_address ? scratch_text(w) : NULL_CELL);
    put(row, "symbol", string_cell(w, frame->symbol));
    put(row, "file", string_cell(w, frame->file));
    put(row, "line", if_positive(frame->line));
}

static void inlined_caller_row(RowSource *w, Index i, Row *row) {
    const InlinedCaller *caller = &w->layer->inlined_callers.items[i];
    put(row, "frame_id", record_id(w, RECORD_FRAME, caller->frame));
    put(row, "depth", cell_integer(caller->depth));
    put(row, "symbol", string_cell(w, caller->symbol));
    put(row, "file", string_cell(w, caller->file));
    put(row, "line", if_positive(caller->line));
}

static void stack_row(RowSource *w, Index i, Row *row) {
    buffer_add_byte(&w->scratch, '[');
    for (Index position = 0, depth = stack_depth(w->layer, i); position < depth; position++) {
        if (position)
            buffer_add_byte(&w->scratch, ',');
        buffer_add_integer(&w->scratch, record_id(w, RECORD_FRAME, stack_frame(w->layer, i, position)).integer);
    }
    buffer_add_byte(&w->scratch, ']');
    put(row, "leaf_frame_id", record_id(w, RECORD_FRAME, stack_leaf(w->layer, i)));
    put(row, "opening", cell_integer(w->layer->stack_openings.items[i]));
    put(row, "frame_ids", scratch_text(w));
}

static void sample_row(RowSource *w, Index i, Row *row) {
    const Sample *sample = &w->layer->samples.items[i];
    put(row, "track_id", record_id(w, RECORD_TRACK, sample->track));
    put(row, "stack_id", record_id(w, RECORD_STACK, sample->stack));
    put(row, "time_ns", cell_integer(layer_sample_time_ns(w->layer, sample)));
    put(row, "processor", processor_cell(sample->processor));
    put(row, "count", cell_integer(sample_count(sample)));
    if (w->layer->times_are_ticks) {
        put(row, "qpc", cell_integer(sample->time));
        return;
    }
    put(row, "weight", cell_integer(sample->weight_unit ? sample->amount : NO_NUMBER));
    put(row, "weight_unit", string_cell(w, sample->weight_unit));
    put(row, "state", string_cell(w, sample->state));
}

static void metric_row(RowSource *w, Index i, Row *row) {
    put(row, "name", string_cell(w, w->layer->metrics.items[i].name));
    put(row, "unit", string_cell(w, w->layer->metrics.items[i].unit));
    put(row, "is_default", cell_integer(i == w->layer->default_metric));
    put(row, "base_total", if_positive(w->layer->metrics.items[i].base_total));
}

bool write_stack_rows(Writer *w) {
    const Layer *layer = w->source.layer;
    bool has_moments = layer->times_are_ticks || layer->app_events.count || layer_has_lanes(layer);
    return write_table(w, "frames", layer->frames.count, RECORD_FRAME, frame_row) &&
           write_table(w, "inlined_callers", layer->inlined_callers.count, NOT_REFERRED_TO, inlined_caller_row) &&
           write_table(w, "stacks", layer->stack_openings.count, RECORD_STACK, stack_row) &&
           write_table(w, "samples", w->is_summary && !has_moments ? 0 : layer->samples.count, NOT_REFERRED_TO,
                       sample_row) &&
           write_table(w, "sample_metrics", layer->metrics.count, RECORD_METRIC, metric_row);
}
