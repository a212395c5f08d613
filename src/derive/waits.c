/* The calls that block until the GPU has caught up, and the op and Python frame that asked for each. */
#include "derive/dependencies.h"
#include "derive/derivations.h"
#include "derive/lengths.h"
#include "derive/steps.h"

/* Calls that blocked until the GPU had caught up. */
typedef struct {
    Index step;
    StringId call, op_name, frame;
    Lengths calls;
} WaitTotal;

static bool *find_blocking_calls(const Layer *layer) {
    bool *blocks = allocate(layer->intervals.count, sizeof *blocks);
    for (Index i = 0; i < layer->intervals.count; i++)
        blocks[i] = span_role(layer, &layer->intervals.items[i]) == ROLE_WAIT;
    for (Index i = 0; i < layer->launches.count; i++)
        if (is_blocking_copy(layer, &layer->launches.items[i]))
            blocks[layer->launches.items[i].call] = true;
    return blocks;
}

static void wait_row(RowSource *w, Index i, Row *row) {
    const WaitTotal *wait = row_item(w, i);
    put(row, "step", step_cell(w, wait->step));
    put(row, "call", string_cell(w, wait->call));
    put(row, "op_name", string_cell(w, wait->op_name));
    put(row, "frame", string_cell(w, wait->frame));
    put_lengths(row, "calls", wait->calls);
}

void derive_waits(Layer *layer, Rows *rows) {
    VECTOR(WaitTotal) waits = {0};
    bool *blocks = find_blocking_calls(layer);
    Index *frames = has_label(layer, is_own_frame_label) ? find_enclosing(layer, is_own_frame_label) : NULL;
    Indexes steps = list_steps(layer);
    Interner keys = {0};
    for (Index i = 0; i < layer->intervals.count; i++) {
        if (!blocks[i])
            continue;
        Index key[] = {step_of(layer, &steps, i), interval_name(layer, i),
                       interval_name(layer, outermost_op_around(layer, i)),
                       frames ? interval_name(layer, frames[i]) : 0};
        Index index = intern(&keys, KEY(key));
        if (index >= waits.count)
            PUSH(waits, (WaitTotal){.step = key[0], .call = key[1], .op_name = key[2], .frame = key[3]});
        count_length(&waits.items[index].calls, layer->intervals.items[i].duration_ns);
    }
    interner_free(&keys);
    free(steps.items);
    free(frames);
    free(blocks);
    rows[0] = ROWS(waits, wait_row);
}
