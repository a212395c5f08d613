#include "derive/stretches.h"

#include <assert.h>

enum { MOST_INTERVALS = INT32_MAX };

/* Closes what ends by `time_ns`. Spans may overlap in part, so one that ended beneath another goes with that other. */
static void close_until(Stretches *stretches, Indexes *open, int64_t time_ns) {
    const Span *spans = stretches->layer->intervals.items;
    while (open->count && span_end(&spans[LAST(*open)]) <= time_ns) {
        Index closed = LAST(*open);
        while (open->count && span_end(&spans[LAST(*open)]) <= span_end(&spans[closed]))
            open->count--;
        PUSH(stretches->edges, (Edge){closed & MOST_INTERVALS, true, open->count ? LAST(*open) : NO_INDEX});
    }
}

void stretches_cut(const Layer *layer, LabelTest picks, Stretches *stretches) {
    assert(layer->intervals.count <= MOST_INTERVALS);
    *stretches = (Stretches){.layer = layer, .first_edge = allocate(layer->tracks.count + 1, sizeof(Index))};
    bool *passes = test_labels(layer, picks);
    const Span *spans = layer->intervals.items;
    Indexes open = {0};
    Index i = has_label(layer, picks) ? 0 : layer->intervals.count;
    for (Index track = 0; track < layer->tracks.count; track++) {
        for (; i < layer->intervals.count && spans[i].track == track; i++) {
            if (!passes[spans[i].label] || spans[i].duration_ns <= 0)
                continue;
            close_until(stretches, &open, spans[i].start_ns);
            PUSH(stretches->edges, (Edge){i & MOST_INTERVALS, false, i});
            PUSH(open, i);
        }
        close_until(stretches, &open, INT64_MAX);
        stretches->first_edge[track + 1] = stretches->edges.count;
    }
    free(open.items);
    free(passes);
}

void stretches_free(Stretches *stretches) {
    free(stretches->edges.items);
    free(stretches->first_edge);
}

static bool is_before(const Stretches *stretches, Index edge, int64_t time_ns) {
    return edge_time(stretches->layer, stretches->edges.items[edge]) < time_ns;
}

static Index first_not_before(const Stretches *stretches, Index low, Index high, int64_t time_ns) {
    while (low < high) {
        Index middle = low + (high - low) / 2;
        if (is_before(stretches, middle, time_ns))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Index first_edge_from(const Stretches *stretches, Index track, int64_t time_ns) {
    return first_not_before(stretches, stretches->first_edge[track], stretches->first_edge[track + 1], time_ns);
}

Stretch stretch_before(Stretches *stretches, Index track, int64_t time_ns) {
    Index first = stretches->first_edge[track], low = first, high = stretches->first_edge[track + 1];
    /* The answer is most often the last one again, or the one before it. */
    Index hint = stretches->last_found;
    for (Index probe = hint + 1, tries = 0; tries < 3; probe--, tries++) {
        if (probe < low || probe >= high)
            continue;
        if (is_before(stretches, probe, time_ns))
            low = probe + 1;
        else
            high = probe;
    }
    low = first_not_before(stretches, low, high, time_ns);
    if (low == first || !is_before(stretches, low - 1, time_ns))
        return (Stretch){INT64_MIN, NO_INDEX};
    stretches->last_found = low - 1;
    return (Stretch){edge_time(stretches->layer, stretches->edges.items[low - 1]),
                     stretches->edges.items[low - 1].innermost};
}
