/* The intervals and launches of each category and name, summed. */
#include "derive/derivations.h"

typedef struct {
    Index label;
    int64_t count, total_ns, self_ns, idle_ns;
} NameTotal;

static void count_span(const Layer *layer, NameTotal *totals, const Span *span, int64_t self_ns) {
    NameTotal *total = &totals[span->label];
    total->label = span->label;
    total->count++;
    add_to(&total->total_ns, span->duration_ns);
    add_to(&total->self_ns, self_ns);
    if (layer->tracks.items[span->track].is_idle)
        add_to(&total->idle_ns, self_ns);
}

static void name_row(RowSource *w, Index i, Row *row) {
    const NameTotal *total = row_item(w, i);
    const Label *label = &w->layer->labels.items[total->label];
    put(row, "activity", cell_string(role_activity(label->role)));
    put(row, "category", string_cell(w, label->category));
    put(row, "name", string_cell(w, label->name));
    put(row, "count", cell_integer(total->count));
    put(row, "total_ns", cell_integer(total->total_ns));
    put(row, "self_ns", cell_integer(total->self_ns));
    put(row, "idle_ns", cell_integer(total->idle_ns));
    put(row, "role", cell_string(role_name(label->role)));
}

void derive_name_totals(Layer *layer, Rows *rows) {
    NameTotal *totals = allocate(layer->labels.count, sizeof *totals);
    for (Index i = 0; i < layer->intervals.count; i++)
        count_span(layer, totals, &layer->intervals.items[i], layer->nesting.items[i].self_ns);
    for (Index i = 0; i < layer->launches.count; i++)
        count_span(layer, totals, &layer->launches.items[i].span, layer->launches.items[i].span.duration_ns);
    Index used = 0;
    for (Index i = 0; i < layer->labels.count; i++)
        if (totals[i].count)
            totals[used++] = totals[i];
    rows[0] = (Rows){totals, used, sizeof *totals, name_row};
}
