/* Totals of samples, and what each thread's stacks weigh. */
#include "derive/samples.h"

#include <stdlib.h>

#include "base/sort.h"
#include "derive/derivations.h"
#include "layer/stacks.h"

typedef struct {
    Index track, stack;
    int32_t processor;
    int64_t samples, blocked_samples, first_time, last_time;
} SampleTotal;

typedef VECTOR(SampleTotal) SampleTotals;

static bool is_blocked(const Layer *layer, const Sample *sample) {
    return sample->state && !text_is(layer_text(layer, sample->state), RUNNING);
}

static SampleTotals sum_samples(const Layer *layer) {
    SampleTotals totals = {0};
    Interner keys = {0};
    for (Index i = 0; i < layer->samples.count; i++) {
        const Sample *sample = &layer->samples.items[i];
        Index key[] = {sample->track, sample->stack, (Index)sample->processor};
        Index index = intern(&keys, KEY(key));
        if (index >= totals.count)
            PUSH(totals,
                 (SampleTotal){sample->track, sample->stack, sample->processor, 0, 0, sample->time, sample->time});
        SampleTotal *total = &totals.items[index];
        add_to(&total->samples, sample_count(sample));

        add_to(&total->blocked_samples, is_blocked(layer, sample) ? sample_count(sample) : 0);
        total->first_time = smaller(total->first_time, sample->time);
        total->last_time = larger(total->last_time, sample->time);
    }
    interner_free(&keys);
    return totals;
}

/* The default metric if it has this unit, as in perf, and else the one that is named after the unit. */
static Index metric_of_unit(Layer *layer, StringId unit) {
    if (layer->default_metric < layer->metrics.count && layer->metrics.items[layer->default_metric].unit == unit)
        return layer->default_metric;
    char *name = copy_text(layer_text(layer, unit)); /* A new string may move the old ones. */
    Index metric = layer_metric(layer, strcmp(name, "ns") == 0 ? TEXT("time") : text_of(name), text_of(name));
    free(name);
    return metric;
}

/* The metric that counts the samples, or NO_INDEX. With times it is the default or bears that name; without, it is the
 * first in that unit. */
static Index find_counting_metric(const Layer *layer) {
    bool has_times = layer->samples.count && LAST(layer->samples).time != NO_NUMBER;
    for (Index i = 0; i < layer->metrics.count; i++) {
        const Metric *metric = &layer->metrics.items[i];
        bool is_of_other_event = layer->samples.count &&
                                 (has_times || layer->tracks.items[LAST(layer->samples).track].tid) &&
                                 i != layer->default_metric && !text_is(layer_text(layer, metric->name), "samples");
        if (text_is(layer_text(layer, metric->unit), "samples") && !is_of_other_event)
            return i;
    }
    return NO_INDEX;
}

static Index stall_metric(Layer *layer) {
    return text_contains(text_of(layer->traits), "stalls") ? layer_metric(layer, TEXT("stalled"), TEXT("ns"))
                                                           : NO_INDEX;
}

static void mark_sampled(Layer *layer, Index metric) {
    if (metric != NO_INDEX)
        layer->metrics.items[metric].is_sampled = true;
}

/* The samples' own weights come first, and so are the default. */
void find_sampled_metrics(Layer *layer) {
    bool has_none = !layer->metrics.count;
    StringId unit = 0;
    for (Index i = 0; i < layer->samples.count; i++)
        if (layer->samples.items[i].weight_unit && layer->samples.items[i].weight_unit != unit)
            mark_sampled(layer, metric_of_unit(layer, unit = layer->samples.items[i].weight_unit));
    if (has_none && layer->samples.count)
        layer_metric(layer, TEXT("samples"), TEXT("samples"));
    mark_sampled(layer, layer->samples.count ? find_counting_metric(layer) : NO_INDEX);
    mark_sampled(layer, stall_metric(layer));
}

static void drop_sampled_weights(Layer *layer) {
    Weight *given = layer->weights.items;
    Index count = layer->weights.count;
    interner_free(&layer->weight_keys);
    layer->weights.count = 0;
    for (Index i = 0; i < count; i++)
        if (!layer->metrics.items[given[i].metric].is_sampled)
            layer_weigh(layer, given[i].metric, given[i].track, given[i].stack, given[i].amount);
}

static void weigh(Layer *layer, SampleTotals totals) {
    StringId unit = 0;
    Index metric = NO_INDEX, counting = find_counting_metric(layer), stalled = stall_metric(layer);
    for (Index i = 0; i < layer->samples.count; i++) {
        const Sample *sample = &layer->samples.items[i];
        if (sample->weight_unit && sample->weight_unit != unit)
            metric = metric_of_unit(layer, unit = sample->weight_unit);
        if (sample->weight_unit && metric != counting && !layer->tracks.items[sample->track].is_idle &&
            !is_blocked(layer, sample))
            layer_weigh(layer, metric, sample->track, sample->stack, sample->amount);
    }
    for (Index i = 0; counting != NO_INDEX && layer->metrics.items[counting].is_sampled && i < totals.count; i++) {
        const SampleTotal *total = &totals.items[i];
        if (!layer->tracks.items[total->track].is_idle && total->samples != total->blocked_samples)
            layer_weigh(layer, counting, total->track, total->stack, total->samples - total->blocked_samples);
    }
    for (Index i = 0; stalled != NO_INDEX && i < layer->stall_reports.count; i++) {
        const StallReport *report = &layer->stall_reports.items[i];
        layer_weigh(layer, stalled, layer->stalls.items[report->stall].track, report->stack,
                    report->weight_ms * 1000000);
    }
}

/* Views find the samples of a stretch of time by their ids. Most captures are in order already. */
static void order_samples(Layer *layer) {
    for (Index i = 1; i < layer->samples.count; i++)
        if (layer->samples.items[i].time < layer->samples.items[i - 1].time) {
            SORT(layer->samples, samples_by_time, NULL);
            return;
        }
}

static void sample_total_row(RowSource *w, Index i, Row *row) {
    const SampleTotal *total = row_item(w, i);
    put(row, "track_id", record_id(w, RECORD_TRACK, total->track));
    put(row, "stack_id", record_id(w, RECORD_STACK, total->stack));
    put(row, "processor", processor_cell(total->processor));
    put(row, "samples", cell_integer(total->samples));

    put(row, "blocked_samples", cell_integer(total->blocked_samples));
    put(row, "first_time", cell_integer(total->first_time == NO_NUMBER ? 0 : total->first_time));
    put(row, "last_time", cell_integer(total->last_time == NO_NUMBER ? 0 : total->last_time));
}

static void weight_row(RowSource *w, Index i, Row *row) {
    const Weight *weight = &w->layer->weights.items[i];
    put(row, "metric_id", record_id(w, RECORD_METRIC, weight->metric));
    put(row, "track_id", record_id(w, RECORD_TRACK, weight->track));
    put(row, "stack_id", record_id(w, RECORD_STACK, weight->stack));
    put(row, "weight", cell_integer(weight->amount));
}

static void metric_total_row(RowSource *w, Index i, Row *row) {
    put(row, "metric_id", record_id(w, RECORD_METRIC, i));
    put(row, "total", cell_integer(*(const int64_t *)row_item(w, i)));
}

void derive_sample_totals(Layer *layer, Rows *rows) {
    order_samples(layer);
    find_sampled_metrics(layer);
    SampleTotals totals = sum_samples(layer);
    drop_sampled_weights(layer);
    weigh(layer, totals);
    int64_t *sums = allocate(layer->metrics.count, sizeof *sums);
    for (Index i = 0; i < layer->weights.count; i++)
        add_to(&sums[layer->weights.items[i].metric], layer->weights.items[i].amount);
    rows[0] = ROWS(totals, sample_total_row);
    rows[1] = (Rows){.count = layer->weights.count, .make = weight_row};
    rows[2] = (Rows){sums, layer->metrics.count, sizeof *sums, metric_total_row};
}
