/* Which span holds which. */
#include "base/sort.h"
#include "derive/derive.h"
#include "derive/selection.h"

static int by_track_and_start(const void *first, const void *second, const void *layer) {
    const Span *a = first, *b = second;
    if (a->track != b->track)
        return ORDER(a->track, b->track);
    if (a->start_ns != b->start_ns)
        return ORDER(a->start_ns, b->start_ns);
    if (a->duration_ns != b->duration_ns)
        return ORDER(b->duration_ns, a->duration_ns);
    /* An op holds a call of the very same extent, whichever the file has first. */
    return ORDER(role_is_call(span_role(layer, a)), role_is_call(span_role(layer, b)));
}

/* Tracks interleave in a file, but each is nearly in order by itself, which leaves the sort little to do. */
static Index *order_by_track(const Layer *layer) {
    Index *order = allocate(layer->intervals.count, sizeof *order),
          *next = allocate(layer->tracks.count + 1, sizeof *next);
    for (Index i = 0; i < layer->intervals.count; i++)
        next[layer->intervals.items[i].track + 1]++;
    for (Index track = 0; track < layer->tracks.count; track++)
        next[track + 1] += next[track];
    for (Index i = 0; i < layer->intervals.count; i++)
        order[next[layer->intervals.items[i].track]++] = i;
    free(next);
    return order;
}

void group_by_track(Layer *layer) {
    Index count = layer->intervals.count;
    apply_order(layer->nesting.items, count, sizeof(Nesting), order_by_track(layer));
    if (layer->interval_command_buffers.count)
        apply_order(layer->interval_command_buffers.items, count, sizeof(int64_t), order_by_track(layer));
    apply_order(layer->intervals.items, count, sizeof(Span), order_by_track(layer));
}

void sort_intervals(Layer *layer) {
    Index *order = order_by_track(layer);
    sort_indexes(order, layer->intervals.items, layer->intervals.count, sizeof(Span), by_track_and_start, layer);
    Index *moved_to = allocate_indexes(layer->intervals.count);
    for (Index i = 0; i < layer->intervals.count; i++)
        moved_to[order[i]] = i;
    for (Index i = 0; i < layer->call_correlations.count; i++)
        layer->call_correlations.items[i].interval = moved_to[layer->call_correlations.items[i].interval];
    for (Index i = 0; i < layer->op_external_ids.count; i++)
        layer->op_external_ids.items[i].interval = moved_to[layer->op_external_ids.items[i].interval];
    free(moved_to);
    apply_order(layer->intervals.items, layer->intervals.count, sizeof(Span), order);
}

/* This is where an import's memory peaks, so the self times shrink as the records grow. */
void derive_nesting(Layer *layer) {
    enum { SHRINK_EVERY = 1 << 16 };
    Index count = layer->intervals.count, *parents = find_enclosing(layer, is_any_label);
    int64_t *self_ns = find_self_times(layer, parents, is_any_label);
    Nesting *nesting = layer->nesting.items = reallocate(layer->nesting.items, count * sizeof *nesting);
    layer->nesting.count = layer->nesting.capacity = count;
    for (Index i = count; i-- > 0;) {
        nesting[i] = (Nesting){.self_ns = self_ns[i], .parent = parents[i]};
        if (i % SHRINK_EVERY == 0)
            self_ns = reallocate(self_ns, i * sizeof *self_ns);
    }
    free(self_ns);
    free(parents);
    Index *parent_ops = find_enclosing(layer, is_op_label);
    for (Index i = 0; i < count; i++) {
        nesting[i].parent_op = parent_ops[i];
        nesting[i].depth = nesting[i].parent == NO_INDEX ? 0 : nesting[nesting[i].parent].depth + 1;
    }
    free(parent_ops);
}
