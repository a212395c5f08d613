#include "import/perf/switches.h"

#include "layer/stacks.h"

static Wait *wait_of(Switches *switches, Index track) {
    Index index = intern(&switches->tids, layer_text(switches->layer, switches->layer->tracks.items[track].tid));
    if (index >= switches->waits.count)
        PUSH(switches->waits, (Wait){0});
    switches->waits.items[index].track = track;
    return &switches->waits.items[index];
}

static void end_wait(Switches *switches, Wait *wait, int64_t time_ns) {
    bool counts =
        wait->is_waiting && time_ns > wait->since_ns && time_ns - wait->since_ns < INT64_MAX - switches->total_ns;
    wait->is_waiting = wait->has_stack = wait->was_preempted = false;
    if (!counts)
        return;
    Index key[] = {wait->track, wait->stack}, index = intern(&switches->weight_keys, KEY(key));
    if (index >= switches->weights.count)
        PUSH(switches->weights, (Weight){.track = wait->track, .stack = wait->stack});
    switches->weights.items[index].amount += time_ns - wait->since_ns;
    switches->total_ns += time_ns - wait->since_ns;
}

/* "... prev_state=S ==> next_comm=...", or with libtraceevent's plugin "a:1 [120] S ==> b:2 [120]". */
bool switch_blocks(Text arguments) {
    Text before = text_before(arguments, text_find(arguments, " ==> ")), state = text_take_last_word(&before);
    text_take(&state, "prev_state=");
    return !text_contains(arguments, " ==> ") ||
           !(text_starts(state, "R") || text_starts(state, "X") || text_starts(state, "Z"));
}

void add_switch_sample(Switches *switches, const Sample *sample, bool blocks) {
    Wait *wait = wait_of(switches, sample->track);
    *wait = (Wait){.track = sample->track, .stack = sample->stack, .has_stack = true, .was_preempted = !blocks};
    switches->has_stacks = true;
}

void add_switch_record(Switches *switches, Index track, int64_t time_ns, Text words) {
    Wait *wait = wait_of(switches, track);
    Text direction = text_take_word(&words);
    switches->has_records = true;
    if (text_is(direction, "IN"))
        end_wait(switches, wait, time_ns);
    if (!text_is(direction, "OUT"))
        return;
    Index stack = wait->has_stack ? wait->stack : layer_stack(switches->layer, NULL, 0);
    bool blocks = !wait->was_preempted && !text_is(text_take_word(&words), "preempt");
    *wait = (Wait){.since_ns = time_ns, .track = track, .stack = stack, .is_waiting = blocks};
}

void finish_switches(Switches *switches) {
    Layer *layer = switches->layer;
    bool is_measured = false;
    for (Index i = 0; i < layer->metrics.count; i++)
        is_measured |= text_starts(layer_text(layer, layer->metrics.items[i].name), OFF_CPU_METRIC);
    if (switches->has_stacks && switches->has_records && !is_measured) {
        Index metric = layer_metric(layer, TEXT(OFF_CPU_METRIC), TEXT("ns"));
        for (Index i = 0; i < switches->waits.count; i++) /* They lasted at least to the end. */
            end_wait(switches, &switches->waits.items[i], layer->end_ns);
        for (Index i = 0; i < switches->weights.count; i++) {
            const Weight *weight = &switches->weights.items[i];
            layer_weigh(layer, metric, weight->track, weight->stack, weight->amount);
        }
        layer_used_rule(layer, "switches");
    }
    interner_free(&switches->tids);
    interner_free(&switches->weight_keys);
    free(switches->waits.items);
    free(switches->weights.items);
}
