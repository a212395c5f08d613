#include "layer/layer.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"
#include "layer/rows.h"
#include "layer/secrets.h"

const char *const track_kind_names[TRACK_KIND_COUNT] = {"thread", "gpu", "async", "other"};
const char *const app_event_names[APP_EVENT_KIND_COUNT] = {"Frame", "Marker", "Snapshot"};
const char *const method_names[METHOD_COUNT] = {"correlation", "outside_op", "no_launch_call", "external_id", "time",
                                                "named",       "flow"};

Layer *layer_new(void) {
    Layer *layer = allocate(1, sizeof *layer);
    layer->rank = layer->target_pid = layer->start_ns = layer->end_ns = NO_NUMBER;
    return layer;
}

void layer_free(Layer *layer) {
    if (!layer)
        return;
    Interner *interners[] = {&layer->strings,       &layer->track_keys, &layer->label_keys, &layer->argument_templates,
                             &layer->launch_shapes, &layer->frame_keys, &layer->stacks,     &layer->encoders,
                             &layer->metric_keys,   &layer->weight_keys};
    for (size_t i = 0; i < COUNT_OF(interners); i++)
        interner_free(interners[i]);
    for (Index i = 0; i < layer->derived.count; i++)
        free(layer->derived.items[i].items);
    FREE_ALL(layer->derived.items, layer->stored_traits.bytes, layer->metadata.bytes, layer->rules.bytes,
             layer->tracks.items, layer->labels.items, layer->argument_sets.items, layer->argument_values.bytes,
             layer->intervals.items, layer->nesting.items, layer->steps.items, layer->interval_command_buffers.items,
             layer->call_correlations.items, layer->op_external_ids.items, layer->launches.items, layer->instants.items,
             layer->counters.items, layer->flows.items, layer->frames.items, layer->inlined_callers.items,
             layer->stack_openings.items, layer->samples.items, layer->metrics.items, layer->weights.items,
             layer->tick_frequencies.items, layer->app_events.items, layer->snapshot_values.items,
             layer->command_buffers.items, layer->stages.items, layer->stalls.items, layer->stall_reports.items, layer);
}

bool layer_is_empty(const Layer *layer) {
    return !layer->intervals.count && !layer->launches.count && !layer->instants.count && !layer->counters.count &&
           !layer->flows.count && !layer->samples.count && !layer->app_events.count && !layer->command_buffers.count &&
           !layer->stalls.count && !layer->weights.count;
}

bool layer_has_lanes(const Layer *layer) {
    for (Index i = 0; i < layer->tracks.count; i++)
        if (layer->tracks.items[i].table_name)
            return true;
    return false;
}

void layer_note(Layer *layer, NoteKind kind, Text detail) {
    notes_add(&layer->notes, kind, 1, layer->place, detail);
}

void layer_used_rule(Layer *layer, const char *rule) {
    for (Text rest = buffer_text(&layer->rules); rest.length;)
        if (text_is(text_take_word(&rest), rule))
            return;
    buffer_separate(&layer->rules, " ");
    buffer_add_string(&layer->rules, rule);
}

void layer_cover(Layer *layer, int64_t start_ns, int64_t end_ns) {
    if (start_ns == NO_NUMBER)
        return;
    layer->start_ns = layer->start_ns == NO_NUMBER ? start_ns : smaller(layer->start_ns, start_ns);
    layer->end_ns = larger(layer->end_ns, end_ns);
}

StringId layer_string(Layer *layer, Text text) {
    if (!text.bytes)
        return 0;
    Text rest = text;
    if (text_take_digits(&rest).length == text.length) /* Ids are many, and need no cleaning. */
        return intern(&layer->strings, text) + 1;
    Index known = interner_find(&layer->strings, text);
    if (known != NO_INDEX)
        return known + 1;
    Buffer valid = {0}, cleaned = {0};
    if (!utf8_is_valid(text)) {
        utf8_add_valid(&valid, text);
        text = buffer_text(&valid);
        layer_note(layer, NOTE_INVALID_TEXT, NO_TEXT);
    }
    StringId id = intern(&layer->strings, without_secrets(text, &cleaned)) + 1;
    buffer_free(&valid);
    buffer_free(&cleaned);
    return id;
}

StringId layer_number(Layer *layer, int64_t number) {
    if (number == NO_NUMBER)
        return 0;
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    return layer_string(layer, text_of(digits));
}

Index layer_track(Layer *layer, Track track) {
    Index index = intern(&layer->track_keys, KEY(track));
    if (index == layer->tracks.count)
        PUSH(layer->tracks, track);
    return index;
}

Index layer_label(Layer *layer, StringId category, StringId name) {
    StringId key[] = {category, name};
    Index index = intern(&layer->label_keys, KEY(key));
    if (index == layer->labels.count)
        PUSH(layer->labels, (Label){.category = category, .name = name});
    return index;
}

Index layer_plain_label(Layer *layer, Index label) {
    if (layer->labels.items[label].role == ROLE_PLAIN)
        return label;
    Index key[] = {label, NO_INDEX, NO_INDEX};
    Index plain = intern(&layer->label_keys, KEY(key));
    Label copy = {.category = layer->labels.items[label].category, .name = layer->labels.items[label].name};
    if (plain == layer->labels.count)
        PUSH(layer->labels, copy);
    return plain;
}

void layer_set_frequency(Layer *layer, StringId pid, int64_t ticks_per_second) {
    while (layer->tick_frequencies.count <= pid)
        PUSH(layer->tick_frequencies, NO_NUMBER);
    layer->tick_frequencies.items[pid] = ticks_per_second;
}

int64_t layer_frequency(const Layer *layer, StringId pid) {
    return pid < layer->tick_frequencies.count ? layer->tick_frequencies.items[pid] : NO_NUMBER;
}

int64_t layer_ticks_to_ns(const Layer *layer, StringId pid, int64_t ticks) {
    int64_t frequency = layer_frequency(layer, pid);
    return frequency == NO_NUMBER ? NO_NUMBER : scale_time(ticks, 1000000000, frequency);
}

int64_t layer_sample_time_ns(const Layer *layer, const Sample *sample) {
    StringId pid = layer->tracks.items[sample->track].pid;
    return layer->times_are_ticks ? layer_ticks_to_ns(layer, pid, sample->time) : sample->time;
}
