/* The rows of a layer's frames, stacks and samples. */
#include <inttypes.h>

#include "layer/stacks.h"
#include "session/rows.h"

static Cell if_positive(int64_t number) {
    return number > 0 ? cell_integer(number) : NULL_CELL;
}

static Cell processor(int32_t number) {
    return number < 0 ? NULL_CELL : cell_integer(number);
}

static void frame_row(Writer *w, Index i, Row *row) {
    const Frame *frame = &w->layer->frames.items[i];
    buffer_printf(&w->scratch, "0x%" PRIx64, frame->address);
    put(row, "module", string_cell(w, frame->module));
    put(row, "address", frame->has_address ? scratch_text(w) : NULL_CELL);
    put(row, "symbol", string_cell(w, frame->symbol));
    put(row, "file", string_cell(w, frame->file));
    put(row, "line", if_positive(frame->line));
}

static void inlined_caller_row(Writer *w, Index i, Row *row) {
    const InlinedCaller *caller = &w->layer->inlined_callers.items[i];
    put(row, "frame_id", reference(w->frames, caller->frame));
    put(row, "depth", cell_integer(caller->depth));
    put(row, "symbol", string_cell(w, caller->symbol));
    put(row, "file", string_cell(w, caller->file));
    put(row, "line", if_positive(caller->line));
}

static void stack_row(Writer *w, Index i, Row *row) {
    buffer_add_byte(&w->scratch, '[');
    for (Index position = 0, depth = stack_depth(w->layer, i); position < depth; position++) {
        if (position)
            buffer_add_byte(&w->scratch, ',');
        buffer_add_integer(&w->scratch, w->frames + stack_frame(w->layer, i, position));
    }
    buffer_add_byte(&w->scratch, ']');
    put(row, "leaf_frame_id", reference(w->frames, stack_leaf(w->layer, i)));
    put(row, "opening", cell_integer(w->layer->stack_openings.items[i]));
    put(row, "frame_ids", scratch_text(w));
}

static void sample_row(Writer *w, Index i, Row *row) {
    const Sample *sample = &w->layer->samples.items[i];
    put(row, "track_id", reference(w->tracks, sample->track));
    put(row, "stack_id", reference(w->stacks, sample->stack));
    put(row, "time_ns", cell_integer(layer_sample_time_ns(w->layer, sample)));
    put(row, "processor", processor(sample->processor));
    put(row, "count", cell_integer(sample_count(sample)));
    if (w->layer->times_are_ticks) {
        put(row, "qpc", cell_integer(sample->time));
        return;
    }
    put(row, "weight", cell_integer(sample->weight_unit ? sample->amount : NO_NUMBER));
    put(row, "weight_unit", string_cell(w, sample->weight_unit));

    put(row, "state", string_cell(w, sample->state));
}

static void sample_total_row(Writer *w, Index i, Row *row) {
    const SampleTotal *total = &w->layer->sample_totals.items[i];
    put(row, "track_id", reference(w->tracks, total->track));
    put(row, "stack_id", reference(w->stacks, total->stack));
    put(row, "processor", processor(total->processor));
    put(row, "samples", cell_integer(total->samples));

    put(row, "blocked_samples", cell_integer(total->blocked_samples));
    put(row, "first_time", cell_integer(total->first_time == NO_NUMBER ? 0 : total->first_time));
    put(row, "last_time", cell_integer(total->last_time == NO_NUMBER ? 0 : total->last_time));
}

static void metric_row(Writer *w, Index i, Row *row) {
    put(row, "name", string_cell(w, w->layer->metrics.items[i].name));
    put(row, "unit", string_cell(w, w->layer->metrics.items[i].unit));
    put(row, "is_default", cell_integer(i == w->layer->default_metric));
    put(row, "base_total", if_positive(w->layer->metrics.items[i].base_total));
}

static void weight_row(Writer *w, Index i, Row *row) {
    const Weight *weight = &w->layer->weights.items[i];
    put(row, "metric_id", reference(w->metrics, weight->metric));
    put(row, "track_id", reference(w->tracks, weight->track));
    put(row, "stack_id", reference(w->stacks, weight->stack));
    put(row, "weight", cell_integer(weight->amount));
}

bool write_stack_rows(Writer *w) {
    const Layer *layer = w->layer;
    bool has_moments = layer->times_are_ticks || layer->app_events.count || has_lanes(layer);
    return write_table(w, "frames", layer->frames.count, &w->frames, frame_row) &&
           write_table(w, "inlined_callers", layer->inlined_callers.count, NULL, inlined_caller_row) &&
           write_table(w, "stacks", layer->stack_openings.count, &w->stacks, stack_row) &&
           write_table(w, "samples", w->is_summary && !has_moments ? 0 : layer->samples.count, NULL, sample_row) &&
           write_table(w, "sample_totals", layer->sample_totals.count, NULL, sample_total_row) &&
           write_table(w, "sample_metrics", layer->metrics.count, &w->metrics, metric_row) &&
           write_table(w, "sample_weights", layer->weights.count, NULL, weight_row);
}
