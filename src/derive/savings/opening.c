#include "derive/savings/opening.h"

#include <math.h>

enum { LEAST_STEPS = 12, MOST_PARTS = 16 };

#define FEW_RECORDS 20000.0
/* With no steps, the likeness is less sure, so only a trace whose replay would need much memory is cut. */
enum { MANY_RECORDS = 1000000 };
#define ALIKE 0.02

/* How many steps to keep, or 0. */
static Index choose_length(const Layer *layer, const StepTimes *times) {
    Index count = times->list.count, counted;
    for (Index i = 1; i < count; i++)
        if (times->list.items[i].is_first)
            return 0;
    double mean_ns = mean_step_length(times, count, &counted), records = layer_span_count(layer);
    for (Index kept = (Index)fmax(LEAST_STEPS, fmin(count, count * (FEW_RECORDS / records))); kept <= count / 2;
         kept *= 2)
        if (fabs(mean_step_length(times, kept, &counted) - mean_ns) <= ALIKE * mean_ns && counted >= LEAST_STEPS / 2)
            return kept;
    return 0;
}

/* When a span began, or for a launch when it was called. `record` is as layer_span takes it. */
static int64_t begun_at(const Layer *layer, Index record) {
    if (record < layer->intervals.count)
        return layer->intervals.items[record].start_ns;
    const Launch *launch = &layer->launches.items[record - layer->intervals.count];
    return launch_caller(launch) == NO_INDEX ? launch->span.start_ns
                                             : layer->intervals.items[launch_caller(launch)].start_ns;
}

/* Whether what begins in `first` takes one in `parts` of each name's time. A span around it all tells nothing. */
static bool has_same_mix(const Layer *layer, Period first, int64_t last_ns, int parts) {
    double *excess = allocate(layer->labels.count, sizeof *excess), all = 0, unlike = 0;
    for (Index i = 0; i < layer_span_count(layer); i++) {
        bool is_launch = i >= layer->intervals.count, is_first = begun_at(layer, i) < first.to_ns;
        const Span *span = layer_span(layer, i);
        if (begun_at(layer, i) < first.from_ns || (!is_launch && is_first && span_end(span) >= last_ns))
            continue;
        double own_ns = (double)(is_launch ? span->duration_ns : layer->nesting.items[i].self_ns);
        excess[span->label] += own_ns * (is_first ? parts - 1 : -1);
        all += own_ns;
    }
    for (Index i = 0; i < layer->labels.count; i++)
        unlike += fabs(excess[i]);
    free(excess);
    return unlike <= ALIKE * all;
}

/* When the opening ends, or NO_NUMBER. */
static int64_t choose_end(const Layer *layer, const StepTimes *steps, int64_t steady_from_ns) {
    if (steps->list.count) {
        Index kept = choose_length(layer, steps);
        return kept ? steps->list.items[kept].start_ns : NO_NUMBER;
    }
    Index records = layer_span_count(layer);
    int64_t last_ns = steady_from_ns;
    for (Index i = 0; records > MANY_RECORDS && i < records; i++)
        last_ns = larger(last_ns, begun_at(layer, i));
    for (int parts = MOST_PARTS; parts > 2; parts /= 2) {
        Period first = {steady_from_ns, steady_from_ns + time_between(steady_from_ns, last_ns) / parts};
        if (first.to_ns > first.from_ns && has_same_mix(layer, first, last_ns, parts))
            return first.to_ns;
    }
    return NO_NUMBER;
}

static Index moved(const Index *places, Index interval) {
    return interval == NO_INDEX ? NO_INDEX : places[interval];
}

bool cut_opening(const Layer *layer, const StepTimes *steps, int64_t steady_from_ns, Layer *opening) {
    int64_t end_ns = choose_end(layer, steps, steady_from_ns);
    if (end_ns == NO_NUMBER)
        return false;
    Index *places = allocate_indexes(layer->intervals.count);
    *opening = *layer;
    memset(&opening->intervals, 0, sizeof opening->intervals);
    memset(&opening->nesting, 0, sizeof opening->nesting);
    memset(&opening->launches, 0, sizeof opening->launches);
    memset(&opening->steps, 0, sizeof opening->steps);
    for (Index i = 0; i < layer->intervals.count; i++) {
        if (layer->intervals.items[i].start_ns >= end_ns)
            continue;
        Nesting nesting = layer->nesting.items[i];
        nesting.parent = moved(places, nesting.parent);
        nesting.parent_op = moved(places, nesting.parent_op);
        places[i] = opening->intervals.count;
        PUSH(opening->intervals, layer->intervals.items[i]);
        PUSH(opening->nesting, nesting);
        if (!steps->list.count) /* One around the whole trace would keep the opening as long. */
            LAST(opening->intervals).duration_ns =
                smaller(LAST(opening->intervals).duration_ns, time_between(LAST(opening->intervals).start_ns, end_ns));
    }
    for (Index i = 0; i < layer->launches.count; i++) {
        Launch launch = layer->launches.items[i];
        if (launch_caller(&launch) == NO_INDEX ? launch.span.start_ns >= end_ns
                                               : places[launch_caller(&launch)] == NO_INDEX)
            continue;
        move_launch_links(&launch, places);
        PUSH(opening->launches, launch);
    }
    for (Index i = 0; i < layer->steps.count; i++)
        if (places[layer->steps.items[i].interval] != NO_INDEX)
            PUSH(opening->steps, (Step){layer->steps.items[i].number, places[layer->steps.items[i].interval]});
    free(places);
    return true;
}

void opening_free(Layer *opening) {
    free(opening->intervals.items);
    free(opening->nesting.items);
    free(opening->launches.items);
    free(opening->steps.items);
}
