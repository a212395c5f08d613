/* The intervals and launches of each category and name, summed. */
#include "base/sort.h"
#include "derive/derivations.h"
#include "derive/selection.h"

typedef struct {
    Index label;
    int64_t count, total_ns, self_ns, idle_ns, async_ns, async_covered_ns;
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

static int by_label_and_start(const void *first, const void *second, const void *spans) {
    const Span *a = (const Span *)spans + *(const Index *)first, *b = (const Span *)spans + *(const Index *)second;
    return a->label != b->label ? ORDER(a->label, b->label) : ORDER(a->start_ns, b->start_ns);
}

/* Any number of async spans can be open at once, so their sum is no length of time. */
static void cover_async_spans(const Layer *layer, NameTotal *totals) {
    const Span *spans = layer->intervals.items;
    Indexes async = {0};
    for (Index i = 0; i < layer->intervals.count; i++)
        if (layer->tracks.items[spans[i].track].kind == TRACK_ASYNC)
            PUSH(async, i);
    SORT(async, by_label_and_start, spans);
    int64_t reach_ns = INT64_MIN;
    for (Index i = 0; i < async.count; i++) {
        const Span *span = &spans[async.items[i]];
        reach_ns = i && spans[async.items[i - 1]].label == span->label ? reach_ns : INT64_MIN;
        add_to(&totals[span->label].async_ns, layer->nesting.items[async.items[i]].self_ns);
        add_to(&totals[span->label].async_covered_ns, cover(&reach_ns, span->start_ns, span_end(span)));
    }
    free(async.items);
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
    put(row, "async_ns", cell_integer(total->async_ns));
    put(row, "async_covered_ns", cell_integer(total->async_covered_ns));
    put(row, "role", cell_string(role_name(label->role)));
}

void derive_name_totals(Layer *layer, Rows *rows) {
    NameTotal *totals = allocate(layer->labels.count, sizeof *totals);
    for (Index i = 0; i < layer->intervals.count; i++)
        count_span(layer, totals, &layer->intervals.items[i], layer->nesting.items[i].self_ns);
    for (Index i = 0; i < layer->launches.count; i++)
        count_span(layer, totals, &layer->launches.items[i].span, layer->launches.items[i].span.duration_ns);
    cover_async_spans(layer, totals);
    Index used = 0;
    for (Index i = 0; i < layer->labels.count; i++)
        if (totals[i].count)
            totals[used++] = totals[i];
    rows[0] = (Rows){totals, used, sizeof *totals, name_row};
}
