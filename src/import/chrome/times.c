#include "import/chrome/times.h"

#include <inttypes.h>

static const int64_t hour_ns = 3600000000000;

/* An end is false if it lies this long after the ends of this many later launches. */
enum { OUTLASTED_LAUNCHES = 3, OUTLASTED_BY_NS = 1000000 };

void end_unclosed_spans(Layer *layer, const Indexes *unclosed) {
    if (!unclosed->count)
        return;
    Span *spans = layer->intervals.items;
    bool *is_unclosed = allocate(layer->intervals.count, sizeof *is_unclosed);
    for (Index i = 0; i < unclosed->count; i++)
        is_unclosed[unclosed->items[i]] = true;
    /* Being the longest, an unclosed span comes before those that start with it, which are then its children. */
    Indexes order = order_intervals(layer, is_any_label), open = {0};
    for (Index i = 0; i < order.count; i++) {
        Span *span = &spans[order.items[i]];
        while (open.count && (spans[LAST(open)].track != span->track || span_end(&spans[LAST(open)]) <= span->start_ns))
            open.count--;
        if (is_unclosed[order.items[i]] && open.count)
            span->duration_ns = smaller(span->duration_ns, span_end(&spans[LAST(open)]) - span->start_ns);
        PUSH(open, order.items[i]);
    }
    free(order.items);
    free(open.items);
    free(is_unclosed);
}

/* A span that starts at 0 and reaches the others is no mistake. */
static bool has_lost_times(Layer *layer) {
    int64_t start_ns = layer->start_ns, end_ns = layer->end_ns, reach_ns = 0;
    if (start_ns != 0 || end_ns < hour_ns)
        return false;
    for (Index i = 0; i < layer->intervals.count; i++)
        reach_ns = larger(reach_ns, layer->intervals.items[i].start_ns ? 0 : layer->intervals.items[i].duration_ns);
    cover_all(layer, false);
    if (layer->start_ns != NO_NUMBER && layer->start_ns - reach_ns > hour_ns)
        return true;
    layer->start_ns = start_ns;
    layer->end_ns = end_ns;
    return false;
}

static void drop_lost_times(Layer *layer) {
    for (Index i = 0; i < layer->intervals.count; i++)
        if (!layer->intervals.items[i].start_ns) {
            layer_note(layer, NOTE_LOST_TIME, layer_text(layer, span_name(layer, &layer->intervals.items[i])));
            layer->intervals.items[i].track = NO_INDEX;
        }
    drop_intervals(layer);
    for (Index i = 0; i < layer->launches.count; i++)
        if (!layer->launches.items[i].span.start_ns) {
            layer_note(layer, NOTE_LOST_LAUNCH_TIME, NO_TEXT);
            layer->launches.items[i].span.start_ns = NO_NUMBER;
        }
}

static bool has_false_end(const Layer *layer, const Index *launches) {
    const Launch *own = &layer->launches.items[launches[0]];
    LaunchShape shape = launch_shape(layer, own);
    for (int i = 1; i <= OUTLASTED_LAUNCHES; i++) {
        const Launch *later = &layer->launches.items[launches[i]];
        LaunchShape its = launch_shape(layer, later);
        if (later->span.track != own->span.track || its.stream != shape.stream || its.device != shape.device ||
            later->span.start_ns == own->span.start_ns ||
            span_end(&later->span) + OUTLASTED_BY_NS > span_end(&own->span))
            return false;
    }
    return true;
}

static bool cut_false_ends(Layer *layer) {
    Indexes order = order_launches(layer);
    Buffer detail = {0};
    for (Index i = 0; i + OUTLASTED_LAUNCHES < order.count; i++) {
        Span *span = &layer->launches.items[order.items[i]].span;
        if (span->duration_ns < OUTLASTED_BY_NS || span->start_ns == NO_NUMBER ||
            !has_false_end(layer, &order.items[i]))
            continue;
        detail.length = 0;
        buffer_printf(&detail, "%.*s was recorded as %" PRId64 " ns long",
                      QUOTED(layer_text(layer, span_name(layer, span))), span->duration_ns);
        layer_note(layer, NOTE_FALSE_END, buffer_text(&detail));
        span->duration_ns = layer->launches.items[order.items[i + 1]].span.start_ns - span->start_ns;
    }
    bool has_cut = detail.length;
    free(order.items);
    buffer_free(&detail);
    return has_cut;
}

void mend_times(Layer *layer) {
    bool lost_some = has_lost_times(layer);
    if (lost_some)
        drop_lost_times(layer);
    if (cut_false_ends(layer))
        cover_all(layer, !lost_some);
}
