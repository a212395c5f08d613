#include "import/chrome/ties.h"

#include "base/sort.h"
#include "import/chrome/producers.h"
#include "import/chrome/spans.h"
#include "import/naming.h"
#include "layer/arguments.h"

static void add_call(Layer *layer, Index interval, int64_t id) {
    Label *label = &layer->labels.items[layer->intervals.items[interval].label];
    if (label->role == ROLE_PLAIN)
        label->role = narrow_role(ROLE_CALL, layer_text(layer, label->name));
    PUSH(layer->call_correlations, (Link){id, interval, 0});
}

static void tie_calls_by_argument(Layer *layer, const Indexes *launches, const char *key) {
    for (Index i = 0; i < launches->count; i++) {
        Launch *launch = &layer->launches.items[launches->items[i]];
        launch->correlation = layer_integer_argument(layer, launch->span.arguments, key);
    }
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        bool may_be_call = layer->tracks.items[span->track].kind == TRACK_THREAD &&
                           layer_shared_argument(layer, span->arguments.set, key).bytes;
        int64_t id = may_be_call ? layer_integer_argument(layer, span->arguments, key) : NO_NUMBER;
        if (id != NO_NUMBER)
            add_call(layer, i, id);
    }
}

static Index op_label(Layer *layer, StringId category, StringId name) {
    Index label = layer_label(layer, category, name);
    layer->labels.items[label].role = ROLE_OP;
    return label;
}

static StringId name_in(Layer *layer, const Span *span, const char *key, Buffer *scratch) {
    Text name = layer_argument(layer, span->arguments, key, scratch);
    return name.length ? layer_string(layer, name) : 0;
}

/* Adds the names of the ops that it finds to `names`. */
static void name_ops(Layer *layer, const Ties *ties, Interner *names, Buffer *scratch) {
    StringId category = layer_string(layer, text_of(ties->op_category));
    for (Index i = 0; i < layer->intervals.count; i++) {
        Span *span = &layer->intervals.items[i];
        bool is_op = layer->labels.items[span->label].category == category &&
                     layer->tracks.items[span->track].kind == TRACK_THREAD;
        StringId name = is_op ? name_in(layer, span, ties->op_argument, scratch) : 0;
        if (!name)
            continue;
        span->label = op_label(layer, category, name);
        intern(names, KEY(name));
        PUSH(layer->op_external_ids, (Link){made_up_id(name), i, 0});
    }
}

static int by_track_and_start(const void *first, const void *second, const void *launches) {
    const Span *a = &((const Launch *)launches)[*(const Index *)first].span,
               *b = &((const Launch *)launches)[*(const Index *)second].span;
    return a->track != b->track ? ORDER(a->track, b->track) : ORDER(a->start_ns, b->start_ns);
}

/* An op that has no span gets one of no length beside its stream, for each row of its launches. */
static void tie_ops_by_name(Layer *layer, const Indexes *launches, const Ties *ties) {
    Interner with_spans = {0};
    Buffer scratch = {0};
    if (ties->op_category)
        name_ops(layer, ties, &with_spans, &scratch);
    SORT(*launches, by_track_and_start, layer->launches.items);
    for (Index i = 0, last_track = NO_INDEX, last_name = 0; i < launches->count; i++) {
        Launch *launch = &layer->launches.items[launches->items[i]];
        StringId name =
            launch->span.start_ns == NO_NUMBER ? 0 : name_in(layer, &launch->span, ties->op_argument, &scratch);
        if (name && interner_find(&with_spans, KEY(name)) == NO_INDEX &&
            (name != last_name || launch->span.track != last_track)) {
            Track beside = layer->tracks.items[launch->span.track];
            beside.kind = TRACK_OTHER;
            Index label = op_label(layer, layer_string(layer, TEXT(NAMED_OP_CATEGORY)), name);
            if (launch->span.track != last_track)
                PUSH(layer->tracks, beside);
            last_track = launch->span.track;
            PUSH(layer->op_external_ids, (Link){made_up_id(name), layer->intervals.count, 0});
            PUSH(layer->intervals, (Span){launch->span.start_ns, 0, layer->tracks.count - 1, label, NO_ARGUMENTS});
        }
        last_name = name;
        launch->external_id = name ? made_up_id(name) : launch->external_id;
        launch->method = name ? BY_NAME : launch->method;
    }
    interner_free(&with_spans);
    buffer_free(&scratch);
}

static bool is_flow_of(const Layer *layer, const Point *flow, const char *category) {
    return text_starts(layer_text(layer, layer->labels.items[flow->label].category), category);
}

/* Each flow starts at a call, or with `from_op` at an op, and goes on to a launch. */
static void tie_by_flows(Layer *layer, const Ties *ties, bool from_op) {
    const char *category = from_op ? ties->op_flow : ties->call_flow;
    Indexes hosts = order_intervals(layer, from_op ? is_op_label : is_any_label), launches = order_launches(layer);
    Interner keys = {0};
    Index *start_of = allocate(layer->flows.count, sizeof *start_of); /* By key. */
    for (int are_ends = 0; are_ends < 2; are_ends++)
        for (Index i = 0; i < layer->flows.count; i++) {
            const Point *flow = &layer->flows.items[i];
            if ((flow->phase != 's') != are_ends || !is_flow_of(layer, flow, category))
                continue;
            StringId key[] = {layer->labels.items[flow->label].category, flow->id};
            if (!are_ends) {
                start_of[intern(&keys, KEY(key))] = last_to_start(layer, &hosts, flow->track, flow->time_ns);
                continue;
            }
            Index start = interner_find(&keys, KEY(key)),
                  index = launch_at(layer, &launches, flow->track, flow->time_ns + ties->flow_rounding_ns);
            if (start == NO_INDEX || start_of[start] == NO_INDEX || index == NO_INDEX)
                continue;
            Launch *launch = &layer->launches.items[index];
            *(from_op ? &launch->external_id : &launch->correlation) = made_up_id(index);
            launch->method = from_op ? BY_FLOW : launch->method;
            if (from_op)
                PUSH(layer->op_external_ids, (Link){made_up_id(index), start_of[start], 0});
            else
                add_call(layer, start_of[start], made_up_id(index));
        }
    free(hosts.items);
    free(launches.items);
    free(start_of);
    interner_free(&keys);
}

void tie_launches(Layer *layer, const Indexes *launches, const Ties *ties) {
    for (Index i = 0; i < launches->count && (ties->call_argument || ties->call_flow); i++)
        layer->launches.items[launches->items[i]].method = NO_LAUNCH_CALL; /* A guess by time would be wrong. */
    if (ties->call_argument)
        tie_calls_by_argument(layer, launches, ties->call_argument);
    if (ties->call_flow)
        tie_by_flows(layer, ties, false);
    if (ties->op_argument)
        tie_ops_by_name(layer, launches, ties);
    if (ties->op_flow)
        tie_by_flows(layer, ties, true);
}
