/* Which samples, weights, stalls, stages and program events are kept. */
#include <math.h>
#include <stdlib.h>

#include "derive/selection.h"
#include "layer/stacks.h"
#include "narrow/selection.h"

/* All processes count the same ticks, so one that states no frequency can go by another's. */
static int64_t any_frequency(const Layer *layer) {
    for (StringId pid = 0; pid < layer->tick_frequencies.count; pid++)
        if (layer_frequency(layer, pid) != NO_NUMBER)
            return layer_frequency(layer, pid);
    return NO_NUMBER;
}

static void keep_samples(Selection *selection) {
    int64_t frequency = any_frequency(selection->layer);
    Layer *layer = selection->layer;
    Index kept = 0;
    for (Index i = 0; i < layer->samples.count; i++) {
        const Sample *sample = &layer->samples.items[i];
        int64_t time = selection->counts_ticks ? sample->time : layer_sample_time_ns(layer, sample);
        if (time == NO_NUMBER && sample->time != NO_NUMBER && frequency != NO_NUMBER)
            time = scale_time(sample->time, 1000000000, frequency);
        if (selection->has_track[sample->track] && window_holds(selection->windows[sample->track], time) &&
            marks_pass(selection, selection->stack_marks[sample->stack] | marks_at(selection, sample->track, time)))
            layer->samples.items[kept++] = *sample;
    }
    layer->samples.count = kept;
}

/* Weights that follow from samples are derived again. The others have no times, so a choice by time loses their
 * metrics. */
static void keep_weights(Selection *selection) {
    Layer *layer = selection->layer;
    bool by_time = filters_time(selection->filter) || selection->focused.count || selection->ignored.count;
    Index metrics = layer->metrics.count, weights = layer->weights.count, *moved_to = allocate_indexes(metrics);
    interner_free(&layer->metric_keys);
    interner_free(&layer->weight_keys);
    layer->metrics.count = layer->weights.count = 0;
    for (Index i = 0; i < metrics; i++) {
        Metric metric = layer->metrics.items[i];
        if (by_time && !metric.is_sampled)
            continue;
        moved_to[i] = layer_metric(layer, layer_text(layer, metric.name), layer_text(layer, metric.unit));
        layer->metrics.items[moved_to[i]].base_total = metric.base_total;
        layer->metrics.items[moved_to[i]].is_sampled = metric.is_sampled;
    }
    layer->default_metric =
        metrics && moved_to[layer->default_metric] != NO_INDEX ? moved_to[layer->default_metric] : 0;
    for (Index i = 0; i < weights; i++) {
        Weight weight = layer->weights.items[i];
        Index metric = moved_to[weight.metric];
        if (metric != NO_INDEX && !layer->metrics.items[metric].is_sampled && selection->has_track[weight.track] &&
            marks_pass(selection, selection->stack_marks[weight.stack]))
            layer_weigh(layer, metric, weight.track, weight.stack, weight.amount);
    }
    free(moved_to);
}

/* A stall that reaches into the window stays whole. One that loses reports is as long as the others weigh. */
static void keep_stalls(Selection *selection) {
    Layer *layer = selection->layer;
    Stall *parts = allocate(layer->stalls.count, sizeof *parts);
    Index *moved_to = allocate_indexes(layer->stalls.count), reports = 0, stalls = 0;
    for (Index i = 0; i < layer->stall_reports.count; i++) {
        StallReport report = layer->stall_reports.items[i];
        const Stall *stall = &layer->stalls.items[report.stall];
        if (!selection->has_track[stall->track] || !marks_pass(selection, selection->stack_marks[report.stack]) ||
            !window_meets(selection->windows[stall->track], stall->start_ns, stall->duration_ms * 1000000))
            continue;
        parts[report.stall].reports++;
        parts[report.stall].duration_ms += report.weight_ms;
        layer->stall_reports.items[reports++] = report;
    }
    for (Index i = 0; i < layer->stalls.count; i++) {
        Stall stall = layer->stalls.items[i];
        if (!parts[i].reports)
            continue;
        stall.duration_ms = parts[i].reports < stall.reports ? parts[i].duration_ms : stall.duration_ms;
        stall.reports = parts[i].reports;
        layer->stalls.items[stalls] = stall;
        moved_to[i] = stalls++;
    }
    for (Index i = 0; i < reports; i++)
        layer->stall_reports.items[i].stall = moved_to[layer->stall_reports.items[i].stall];
    layer->stall_reports.count = reports;
    layer->stalls.count = stalls;
    free(moved_to);
    free(parts);
}

/* A command buffer that loses stages lasts no longer than the others do. */
static void keep_stages(Selection *selection) {
    Layer *layer = selection->layer;
    CommandBuffer *parts = allocate(layer->command_buffers.count, sizeof *parts);
    Index *moved_to = allocate_indexes(layer->command_buffers.count), stages = 0, buffers = 0;
    for (Index i = 0; i < layer->stages.count; i++) {
        Stage stage = layer->stages.items[i];
        Encoder encoder = layer_encoder(layer, stage.encoder);
        if (!window_meets(selection->window, stage.start_ns, stage.duration_ns) ||
            !marks_pass(selection,
                        selection->string_marks[encoder.first_kernel] | selection->string_marks[encoder.last_kernel]))
            continue;
        parts[stage.command_buffer].stages++;
        parts[stage.command_buffer].gpu_ms += (double)stage.duration_ns / 1e6;
        layer->stages.items[stages++] = stage;
    }
    for (Index i = 0; i < layer->command_buffers.count; i++) {
        CommandBuffer buffer = layer->command_buffers.items[i];
        if (!parts[i].stages)
            continue;
        buffer.gpu_ms = parts[i].stages < buffer.stages ? fmin(buffer.gpu_ms, parts[i].gpu_ms) : buffer.gpu_ms;
        buffer.stages = parts[i].stages;
        layer->command_buffers.items[buffers] = buffer;
        moved_to[i] = buffers++;
    }
    for (Index i = 0; i < stages; i++)
        layer->stages.items[i].command_buffer = moved_to[layer->stages.items[i].command_buffer];
    layer->stages.count = stages;
    layer->command_buffers.count = buffers;
    free(moved_to);
    free(parts);
}

/* They are a process's, and not a thread's or a function's. */
static void keep_app_events(Selection *selection) {
    Layer *layer = selection->layer;
    bool *has_pid = allocate(string_id_count(layer), sizeof *has_pid);
    Index *moved_to = allocate_indexes(layer->app_events.count), events = 0, values = 0;
    for (Index i = 0; i < layer->tracks.count; i++)
        has_pid[layer->tracks.items[i].pid] |= selection->has_track[i];
    for (Index i = 0; i < layer->app_events.count; i++) {
        AppEvent event = layer->app_events.items[i];
        bool is_of_process = has_pid[event.pid] || !event.pid ||
                             (!filters_processes(selection->filter) && !filters_threads(selection->filter));
        if (!is_of_process ||
            !window_holds(selection->window,
                          selection->counts_ticks ? event.qpc : layer_ticks_to_ns(layer, event.pid, event.qpc)))
            continue;
        layer->app_events.items[events] = event;
        moved_to[i] = events++;
    }
    for (Index i = 0; i < layer->snapshot_values.count; i++) {
        SnapshotValue value = layer->snapshot_values.items[i];
        value.event = moved_to[value.event];
        if (value.event != NO_INDEX)
            layer->snapshot_values.items[values++] = value;
    }
    layer->app_events.count = events;
    layer->snapshot_values.count = values;
    free(moved_to);
    free(has_pid);
}

void keep_stacks_and_logs(Selection *selection) {
    keep_samples(selection);
    keep_weights(selection);
    keep_stalls(selection);
    keep_stages(selection);
    keep_app_events(selection);
}
