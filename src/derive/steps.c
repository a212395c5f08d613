#include "derive/steps.h"

#include "base/sort.h"

static int by_interval(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const Step *)first)->interval, ((const Step *)second)->interval);
}

Index step_place(const Layer *layer, Index interval) {
    return COUNT_UP_TO(layer->steps, &(Step){.interval = interval}, by_interval, NULL) - 1;
}

static int compare_to_moment(const void *index, const void *key, const void *context) {
    const Layer *layer = context;
    const Span *step = &layer->intervals.items[*(const Index *)index], *moment = key;
    StringId pid = layer->tracks.items[step->track].pid, other = layer->tracks.items[moment->track].pid;
    return pid != other ? ORDER(pid, other) : ORDER(step->start_ns, moment->start_ns);
}

static int by_process_and_start(const void *a, const void *b, const void *layer) {
    return compare_to_moment(a, &((const Layer *)layer)->intervals.items[*(const Index *)b], layer);
}

Indexes list_steps(const Layer *layer) {
    Indexes steps = {0};
    for (Index i = 0; i < layer->steps.count; i++)
        PUSH(steps, layer->steps.items[i].interval);
    SORT(steps, by_process_and_start, layer);
    return steps;
}

/* The last of the first `begun` steps, if it is of the track's process. */
static Index last_begun(const Layer *layer, const Indexes *steps, Index begun, Index track) {
    if (!begun)
        return NO_INDEX;
    Index step = steps->items[begun - 1];
    return layer->tracks.items[layer->intervals.items[step].track].pid == layer->tracks.items[track].pid ? step
                                                                                                         : NO_INDEX;
}

static Index unless_over(const Layer *layer, Index step, int64_t time_ns) {
    return step != NO_INDEX && time_ns <= span_end(&layer->intervals.items[step]) ? step : NO_INDEX;
}

Index latest_step(const Layer *layer, const Indexes *steps, Index track, int64_t time_ns) {
    Span moment = {.start_ns = time_ns, .track = track};
    return last_begun(layer, steps, COUNT_UP_TO(*steps, &moment, compare_to_moment, layer), track);
}

Index step_of(const Layer *layer, const Indexes *steps, Index interval) {
    if (interval == NO_INDEX)
        return NO_INDEX;
    const Span *span = &layer->intervals.items[interval];
    return unless_over(layer, latest_step(layer, steps, span->track, span->start_ns), span->start_ns);
}

Index *find_all_steps(const Layer *layer) {
    Indexes steps = list_steps(layer);
    Index *found = allocate_indexes(layer->intervals.count), begun = 0;
    for (Index i = 0; steps.count && i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        if (!i || span[-1].track != span->track || span[-1].start_ns > span->start_ns ||
            (begun < steps.count && compare_to_moment(&steps.items[begun], span, layer) <= 0))
            begun = COUNT_UP_TO(steps, span, compare_to_moment, layer);
        found[i] = unless_over(layer, last_begun(layer, &steps, begun, span->track), span->start_ns);
    }
    free(steps.items);
    return found;
}

int64_t step_number(const Layer *layer, Index interval) {
    return interval == NO_INDEX ? NO_NUMBER : layer->steps.items[step_place(layer, interval)].number;
}
