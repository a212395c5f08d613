/* Totals of samples, and what the stacks weigh where the reader has not said. */
#include "base/sort.h"
#include "derive/derive.h"
#include "layer/stacks.h"

static bool is_blocked(const Layer *layer, const Sample *sample) {
    return sample->state && !text_is(layer_text(layer, sample->state), RUNNING);
}

static void sum_samples(Layer *layer) {
    Interner keys = {0};
    for (Index i = 0; i < layer->samples.count; i++) {
        const Sample *sample = &layer->samples.items[i];
        Index key[] = {sample->track, sample->stack, (Index)sample->processor};
        Index index = intern(&keys, KEY(key));
        if (index == layer->sample_totals.count)
            PUSH(layer->sample_totals,
                 (SampleTotal){sample->track, sample->stack, sample->processor, 0, 0, sample->time, sample->time});
        SampleTotal *total = &layer->sample_totals.items[index];
        add_to(&total->samples, sample_count(sample));

        add_to(&total->blocked_samples, is_blocked(layer, sample) ? sample_count(sample) : 0);
        total->first_time = smaller(total->first_time, sample->time);
        total->last_time = larger(total->last_time, sample->time);
    }
    interner_free(&keys);
}

static Index metric_of_unit(Layer *layer, StringId unit) {
    char *name = copy_text(layer_text(layer, unit)); /* A new string may move the old ones. */
    Index metric = layer_metric(layer, strcmp(name, "ns") == 0 ? TEXT("time") : text_of(name), text_of(name));
    free(name);
    return metric;
}

/* The samples' own weights come first, and so are the default. */
static void weigh_samples(Layer *layer) {
    StringId unit = 0;
    Index metric = NO_INDEX;
    for (Index i = 0; i < layer->samples.count; i++) {
        const Sample *sample = &layer->samples.items[i];
        if (sample->weight_unit && sample->weight_unit != unit)
            metric = metric_of_unit(layer, unit = sample->weight_unit);
        if (sample->weight_unit && !layer->tracks.items[sample->track].is_idle && !is_blocked(layer, sample))
            layer_weigh(layer, metric, sample->track, sample->stack, sample->amount);
    }
    metric = layer_metric(layer, TEXT("samples"), TEXT("samples"));
    for (Index i = 0; i < layer->sample_totals.count; i++) {
        const SampleTotal *total = &layer->sample_totals.items[i];
        if (!layer->tracks.items[total->track].is_idle && total->samples > total->blocked_samples)
            layer_weigh(layer, metric, total->track, total->stack, total->samples - total->blocked_samples);
    }
}

static void weigh_stalls(Layer *layer) {
    Index metric = layer_metric(layer, TEXT("stalled"), TEXT("ns"));
    for (Index i = 0; i < layer->stall_reports.count; i++) {
        const StallReport *report = &layer->stall_reports.items[i];
        layer_weigh(layer, metric, layer->stalls.items[report->stall].track, report->stack,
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

void derive_weights(Layer *layer) {
    order_samples(layer);
    sum_samples(layer);
    if (layer->samples.count && !layer->metrics.count)
        weigh_samples(layer);
    if (text_contains(text_of(layer->traits), "stalls"))
        weigh_stalls(layer);
}
