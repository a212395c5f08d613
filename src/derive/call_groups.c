/* Sorts the calls behind each cost into groups that are alike, and finds each group's median.
 * Comparisons need that: one preempted call can double a total, but it hardly moves a median. */
#include "derive/calls.h"
#include "derive/dependencies.h"
#include "derive/median.h"
#include "derive/steps.h"

typedef struct {
    Layer *layer;
    Index *steps; /* By interval. */
    CallGroups groups;
    Interner keys;
    /* The calls of the kind in hand. Each stands for the interval or launch of the same index. */
    Index first_group, *group_of;
    bool *is_in_step;
} Grouping;

static void sum_up(CallTotal *total, int64_t *lengths) {
    for (int64_t i = 0; i < total->calls; i++)
        add_to(&total->total_ns, lengths[i]);
    if (!total->calls)
        return;
    Middle middle = find_middle(lengths, total->calls);
    total->median_ns = middle.lower + (middle.upper - middle.lower) / 2;
    total->trimmed_ns = find_trimmed_mean(lengths, total->calls);
}

static void start_kind(Grouping *grouping, Index count) {
    grouping->first_group = grouping->groups.count;
    grouping->group_of = allocate_indexes(count);
    grouping->is_in_step = allocate(count, sizeof(bool));
}

static bool wraps_the_rest(const Layer *layer, const Span *span) {
    return span_role(layer, span) == ROLE_STEP || span->duration_ns > layer->end_ns / 2 - layer->start_ns / 2;
}

static void add_call(Grouping *grouping, Index call, CallKey key, Index step) {
    Layer *layer = grouping->layer;
    Index index = grouping->first_group + intern(&grouping->keys, KEY(key));
    if (index == grouping->groups.count)
        PUSH(grouping->groups, (CallGroup){.key = key});
    grouping->groups.items[index].all.calls++;
    grouping->groups.items[index].in_steps.calls += step != NO_INDEX;
    grouping->groups.items[index].has_short_call |=
        (key.kind != COST_OP_CPU && key.kind != COST_INTERVAL) || !wraps_the_rest(layer, &layer->intervals.items[call]);

    grouping->group_of[call] = index;
    grouping->is_in_step[call] = step != NO_INDEX;
}

/* Lays each group's lengths side by side, those inside steps first. Frees `lengths`, which is NULL for self times. */
static void finish_kind(Grouping *grouping, int64_t *lengths, Index count) {
    Index groups = grouping->groups.count - grouping->first_group, used = 0;
    CallGroup *first = groups ? &grouping->groups.items[grouping->first_group] : NULL;
    Index(*next)[2] = allocate(groups, sizeof *next); /* By group, and whether inside a step. */
    for (Index i = 0; i < groups; used += (Index)first[i++].all.calls) {
        next[i][true] = used;
        next[i][false] = used + (Index)first[i].in_steps.calls;
    }
    int64_t *laid = allocate(used, sizeof *laid), *own = laid;
    for (Index i = 0; i < count; i++)
        if (grouping->group_of[i] != NO_INDEX)
            laid[next[grouping->group_of[i] - grouping->first_group][grouping->is_in_step[i]]++] =
                lengths ? lengths[i] : grouping->layer->nesting.items[i].self_ns;
    for (Index i = 0; i < groups; own += first[i++].all.calls) {
        sum_up(&first[i].in_steps, own);
        if (first[i].in_steps.calls == first[i].all.calls)
            first[i].all = first[i].in_steps;
        else
            sum_up(&first[i].all, own);
    }
    FREE_ALL(laid, next, lengths, grouping->group_of, grouping->is_in_step);
    interner_free(&grouping->keys);
    grouping->keys = (Interner){0};
}

static CallKey key_of(const Layer *layer, CostKind kind, Index interval) {
    const Span *span = &layer->intervals.items[interval];
    return (CallKey){.kind = kind, .pid = layer->tracks.items[span->track].pid, .name = span_name(layer, span)};
}

static void add_inputs(Grouping *grouping, Index op, CallKey *key) {
    Layer *layer = grouping->layer;
    Index set = layer->intervals.items[op].arguments.set;
    if (set == NO_INDEX)
        return;

    key->input_shapes = layer->argument_sets.items[set].input_shapes;
    key->input_types = layer->argument_sets.items[set].input_types;
}

static void group_launches(Grouping *grouping) {
    Layer *layer = grouping->layer;
    int64_t *lengths = allocate(layer->launches.count, sizeof *lengths);
    start_kind(grouping, layer->launches.count);
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        CallKey key = launch_caller(launch) == NO_INDEX ? (CallKey){.kind = COST_KERNEL}
                                                        : key_of(layer, COST_KERNEL, launch_caller(launch));
        key.name = span_name(layer, &launch->span);
        key.caller = caller_name(layer, launch->op);
        if (key.caller)
            add_inputs(grouping, launch->op, &key);
        lengths[i] = launch->span.duration_ns;
        add_call(grouping, i, key, launch->step);
    }
    finish_kind(grouping, lengths, layer->launches.count);
}

/* A wait, a Python frame among ops, or a span on a GPU's track only shows again what other costs are the cause of. */
static bool is_echo(const Layer *layer, const Span *span, bool has_ops) {
    Role role = span_role(layer, span);
    return role == ROLE_WAIT || (has_ops && (role == ROLE_FRAME || role == ROLE_MODULE)) ||
           (layer->launches.count && layer->tracks.items[span->track].kind != TRACK_THREAD);
}

static void group_intervals(Grouping *grouping) {
    Layer *layer = grouping->layer;
    Index count = layer->intervals.count, *copy_of = allocate_indexes(count);
    bool has_ops = has_label(layer, is_op_label);
    for (Index i = 0; i < layer->launches.count; i++)
        if (layer->launches.items[i].call != NO_INDEX &&
            span_role(layer, &layer->launches.items[i].span) == ROLE_MEMCPY)
            copy_of[layer->launches.items[i].call] = i;
    start_kind(grouping, count);
    for (Index i = 0; i < count; i++) {
        const Span *span = &layer->intervals.items[i];
        const Launch *copy = copy_of[i] == NO_INDEX ? NULL : &layer->launches.items[copy_of[i]];
        CallKey key = key_of(layer, COST_INTERVAL, i);
        if (role_is_call(span_role(layer, span)))
            key.caller = caller_name(layer, layer->nesting.items[i].parent_op);
        key.direction = copy ? span_name(layer, &copy->span) : 0;
        key.is_echo = is_echo(layer, span, has_ops) || (copy && is_blocking_copy(layer, copy));
        if (!layer->tracks.items[span->track].is_idle)
            add_call(grouping, i, key, grouping->steps[i]);
    }
    free(copy_of);
    finish_kind(grouping, NULL, count);
}

/* `names` is by label, and 0 for those that do not count. Frees it and `lengths`. */
static void group_scopes(Grouping *grouping, CostKind kind, StringId *names, int64_t *lengths) {
    Layer *layer = grouping->layer;
    start_kind(grouping, layer->intervals.count);
    for (Index i = 0; i < layer->intervals.count; i++) {
        if (!names[layer->intervals.items[i].label])
            continue;
        CallKey key = key_of(layer, kind, i);
        key.name = names[layer->intervals.items[i].label];
        if (kind == COST_OP_CPU || kind == COST_OP_GPU)
            add_inputs(grouping, i, &key);
        add_call(grouping, i, key, grouping->steps[i]);
    }
    free(names);
    finish_kind(grouping, lengths, layer->intervals.count);
}

static StringId *name_labels(Layer *layer, LabelTest counts, LabelNaming naming) {
    StringId *names = allocate(layer->labels.count, sizeof *names);
    for (Index i = 0; i < layer->labels.count; i++)
        names[i] = counts(layer, &layer->labels.items[i]) ? naming(layer, &layer->labels.items[i]) : 0;
    return names;
}

static void group_ops(Grouping *grouping) {
    Layer *layer = grouping->layer;
    group_scopes(grouping, COST_OP_CPU, name_labels(layer, is_op_label, own_name), find_self_cpu_times(layer));
    if (!layer->launches.count)
        return;
    StringId *names = name_labels(layer, is_op_label, own_name);
    bool *launches = allocate(string_id_count(layer), sizeof *launches); /* By name. */
    int64_t *lengths = allocate(layer->intervals.count, sizeof *lengths);
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->op == NO_INDEX || !launch->span.duration_ns)
            continue;
        launches[span_name(layer, &layer->intervals.items[launch->op])] = true;
        add_to(&lengths[launch->op], launch->span.duration_ns);
    }
    for (Index i = 0; i < layer->labels.count; i++)
        names[i] = launches[names[i]] ? names[i] : 0;
    free(launches);
    group_scopes(grouping, COST_OP_GPU, names, lengths);
}

/* Modules and frames cost their own GPU time, or in a trace with no GPU their own CPU time. */
static void group_code(Grouping *grouping, CostKind kind, LabelTest counts, LabelNaming naming) {
    Layer *layer = grouping->layer;
    if (!has_label(layer, counts))
        return;
    Index *enclosing = find_enclosing(layer, counts);
    int64_t *lengths = layer->launches.count ? allocate(layer->intervals.count, sizeof *lengths)
                                             : find_self_times(layer, enclosing, counts);
    for (Index i = 0; i < layer->launches.count; i++) {
        Index caller = launch_caller(&layer->launches.items[i]);
        if (caller != NO_INDEX && enclosing[caller] != NO_INDEX)
            add_to(&lengths[enclosing[caller]], layer->launches.items[i].span.duration_ns);
    }
    free(enclosing);
    group_scopes(grouping, kind, name_labels(layer, counts, naming), lengths);
}

CallGroups find_call_groups(Layer *layer) {
    Grouping grouping = {.layer = layer, .steps = find_all_steps(layer)};
    group_launches(&grouping);
    group_intervals(&grouping);
    if (has_label(layer, is_op_label))
        group_ops(&grouping);
    group_code(&grouping, COST_MODULE, is_module_label, class_name);
    group_code(&grouping, COST_FRAME, is_own_frame_label, own_name);
    free(grouping.steps);
    return grouping.groups;
}
