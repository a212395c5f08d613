#include "derive/savings/opening.h"

#include <math.h>

enum { LEAST_STEPS = 12 };

#define FEW_RECORDS 20000.0
#define ALIKE 0.02

/* How many steps to keep, or 0. */
static Index choose_length(const Layer *layer, const StepTimes *times) {
    Index count = times->list.count, counted;
    for (Index i = 1; i < count; i++)
        if (times->list.items[i].is_first)
            return 0;
    double mean_ns = mean_step_length(times, count, &counted),
           records = (double)layer->intervals.count + layer->launches.count;
    for (Index kept = (Index)fmax(LEAST_STEPS, fmin(count, count * (FEW_RECORDS / records))); kept <= count / 2;
         kept *= 2)
        if (fabs(mean_step_length(times, kept, &counted) - mean_ns) <= ALIKE * mean_ns && counted >= LEAST_STEPS / 2)
            return kept;
    return 0;
}

static Index moved(const Index *places, Index interval) {
    return interval == NO_INDEX ? NO_INDEX : places[interval];
}

bool cut_opening(const Layer *layer, const StepTimes *steps, Layer *opening) {
    Index kept = choose_length(layer, steps);
    if (!kept)
        return false;
    int64_t end_ns = steps->list.items[kept].start_ns;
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
    }
    for (Index i = 0; i < layer->launches.count; i++) {
        Launch launch = layer->launches.items[i];
        if (launch_caller(&launch) == NO_INDEX ? launch.span.start_ns >= end_ns
                                               : places[launch_caller(&launch)] == NO_INDEX)
            continue;
        Index *links[] = {&launch.call, &launch.op, &launch.step, &launch.forward_op};
        for (size_t at = 0; at < COUNT_OF(links); at++)
            *links[at] = moved(places, *links[at]);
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
