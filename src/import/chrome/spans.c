#include "import/chrome/spans.h"

#include "base/sort.h"

/* An array whose items each start with a Span. */
typedef struct {
    const char *items;
    size_t size;
} Spans;

#define SPANS_OF(vector) (&(Spans){(const char *)(vector).items, sizeof *(vector).items})

static const Span *span_at(const Spans *spans, Index index) {
    return (const Span *)(const void *)(spans->items + index * spans->size);
}

static int up_to_place(const void *index, const void *place, const void *spans) {
    const Span *a = span_at(spans, *(const Index *)index), *b = place;
    return a->track != b->track ? ORDER(a->track, b->track) : ORDER(a->start_ns, b->start_ns);
}

static int by_place(const void *first, const void *second, const void *spans) {
    const Span *b = span_at(spans, *(const Index *)second);
    int order = up_to_place(first, b, spans);
    return order ? order : ORDER(b->duration_ns, span_at(spans, *(const Index *)first)->duration_ns);
}

Indexes order_intervals(const Layer *layer, LabelTest test) {
    Indexes order = select_intervals(layer, test);
    SORT(order, by_place, SPANS_OF(layer->intervals));
    return order;
}

Indexes order_launches(const Layer *layer) {
    Indexes order = {0};
    for (Index i = 0; i < layer->launches.count; i++)
        PUSH(order, i);
    SORT(order, by_place, SPANS_OF(layer->launches));
    return order;
}

Index launch_at(const Layer *layer, const Indexes *ordered, Index track, int64_t time_ns) {
    const Spans *spans = SPANS_OF(layer->launches);
    Index count = COUNT_UP_TO(*ordered, (&(Span){.start_ns = time_ns, .track = track}), up_to_place, spans);
    return count && span_at(spans, ordered->items[count - 1])->track == track ? ordered->items[count - 1] : NO_INDEX;
}

static Index move_links(Link *links, Index count, const Index *moved_to) {
    Index kept = 0;
    for (Index i = 0; i < count; i++)
        if ((links[i].interval = moved_to[links[i].interval]) != NO_INDEX)
            links[kept++] = links[i];
    return kept;
}

void drop_intervals(Layer *layer) {
    Index *moved_to = allocate_indexes(layer->intervals.count), kept = 0;
    for (Index i = 0; i < layer->intervals.count; i++)
        if (layer->intervals.items[i].track != NO_INDEX) {
            layer->intervals.items[kept] = layer->intervals.items[i];
            moved_to[i] = kept++;
        }
    layer->intervals.count = kept;
    layer->call_correlations.count =
        move_links(layer->call_correlations.items, layer->call_correlations.count, moved_to);
    layer->op_external_ids.count = move_links(layer->op_external_ids.items, layer->op_external_ids.count, moved_to);
    free(moved_to);
}

void cover_all(Layer *layer, bool with_time_0) {
    layer->start_ns = layer->end_ns = NO_NUMBER;
    for (Index i = 0; i < layer_span_count(layer); i++) {
        const Span *span = layer_span(layer, i);
        if (span->start_ns != NO_NUMBER && (span->start_ns || with_time_0))
            layer_cover(layer, span->start_ns, span_end(span));
    }
    for (Index i = 0; i < layer->samples.count; i++)
        layer_cover(layer, layer->samples.items[i].time, layer->samples.items[i].time);
    const Points *kinds[] = {&layer->instants, &layer->counters, &layer->flows};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (Index i = 0; i < kinds[kind]->count; i++)
            if (kinds[kind]->items[i].time_ns || with_time_0)
                layer_cover(layer, kinds[kind]->items[i].time_ns, kinds[kind]->items[i].time_ns);
}
