/* The functions of a layer's stacks, and its waits, each with the function whose cost it is. */
#include "analysis/comparing/sources.h"
#include "analysis/stacks/stored_stacks.h"
#include "derive/owners.h"
#include "layer/stacks.h"

typedef struct {
    Measuring *measuring;
    const Source *source;
    StoredStacks stacks;
    CodeKind *kinds;
    Index *threads; /* By track: its name, in Comparison.texts. */
    Index bounding; /* The track whose waits count. */
    Index *texts;   /* By function: its name there, once it is needed. */
    Ownership ownership;
} Charging;

static bool name_threads(Charging *charging, Error *error) {
    Query track = query_file(charging->measuring->session, "schema/comparing/threads.sql",
                             CELLS(cell_integer(charging->source->layer->id)));
    charging->threads = allocate_indexes(charging->stacks.layer->tracks.count);
    while (query_next(&track)) {
        Index index = stored_record(&charging->stacks, RECORD_TRACK, query_integer(&track, 0));
        if (index != NO_INDEX)
            charging->threads[index] = intern(&charging->measuring->comparison->texts, query_text(&track, 1));
    }
    return query_finish(&track, error);
}

/* The track that weighs most in the metric, or NO_INDEX. */
static Index find_busiest(const Layer *layer, Index metric) {
    double *sums = allocate(layer->tracks.count, sizeof *sums);
    Index busiest = NO_INDEX;
    for (Index i = 0; i < layer->weights.count; i++) {
        const Weight *weight = &layer->weights.items[i];
        sums[weight->track] += weight->metric == metric ? (double)weight->amount : 0;
        busiest = busiest == NO_INDEX || sums[weight->track] > sums[busiest] ? weight->track : busiest;
    }
    free(sums);
    return busiest;
}

/* Where samples have no pid, the first thread of a process has the lowest id. */
static Index find_main_thread(const Layer *layer, Index busiest) {
    const Track *tracks = layer->tracks.items;
    Index first = busiest;
    for (Index i = 0; i < layer->tracks.count; i++)
        if (tracks[i].pid == tracks[busiest].pid &&
            (tracks[i].pid
                 ? tracks[i].tid == tracks[i].pid
                 : text_compare_naturally(layer_text(layer, tracks[i].tid), layer_text(layer, tracks[first].tid)) < 0))
            first = i;
    return first;
}

static bool mostly_waits_for_others(Charging *charging, Index track, Index waits) {
    const Layer *layer = charging->stacks.layer;
    Walker *walker = &charging->stacks.walker;
    double for_others = 0, all = 0;
    for (Index i = 0; i < layer->weights.count; i++) {
        const Weight *weight = &layer->weights.items[i];
        if (weight->track != track || layer->metrics.items[weight->metric].unit != layer->metrics.items[waits].unit)
            continue;
        bool is_for_others = false;
        walk_stack(walker, weight->stack);
        for (Index depth = 0; weight->metric == waits && !is_for_others && depth < walker->path.count; depth++)
            is_for_others = waits_for_others(interner_key(&walker->names, site_at(walker, depth)->function));
        for_others += is_for_others ? (double)weight->amount : 0;
        all += (double)weight->amount;
    }
    return 2 * for_others >= all;
}

/* A background thread idles for as long as the program runs. The main thread sets the pace, unless it only waits for
 * workers, and then the busiest does. */
static Index find_bounding_thread(Charging *charging, Index chosen, Index waits) {
    const Layer *layer = charging->stacks.layer;
    Index busiest = find_busiest(layer, chosen == waits ? layer->default_metric : chosen);
    if (busiest == NO_INDEX)
        return NO_INDEX;
    Index first = find_main_thread(layer, busiest);
    Bound *bound = &charging->measuring->bound;
    if (*bound == BOUND_UNKNOWN)
        *bound = mostly_waits_for_others(charging, first, waits) ? BOUND_BY_BUSIEST : BOUND_BY_MAIN;
    return *bound == BOUND_BY_MAIN ? first : busiest;
}

static Index text_of_function(Charging *charging, Index function) {
    if (function != NO_INDEX && charging->texts[function] == NO_INDEX)
        charging->texts[function] =
            intern(&charging->measuring->comparison->texts, interner_key(&charging->stacks.walker.names, function));
    return function == NO_INDEX ? NO_INDEX : charging->texts[function];
}

static void find_owner_of(Charging *charging, Index stack) {
    walk_stack(&charging->stacks.walker, stack);
    find_owner(&charging->stacks.walker, charging->kinds, &charging->ownership);
}

/* `keys` is by function. */
static void charge_owner(Charging *charging, const Weight *weight, const Index *keys) {
    Measuring *measuring = charging->measuring;
    Ownership *ownership = &charging->ownership;
    find_owner_of(charging, weight->stack);
    Index *path = ownership->functions.items, count = 0;
    for (Index i = 0; i < ownership->functions.count; i++)
        if (keys[path[i]] != NO_INDEX && (!count || keys[path[i]] != path[count - 1]))
            path[count++] = keys[path[i]];
    if (!count--)
        return;
    Charge charge = {.key = path[count],
                     .place = NO_INDEX,
                     .thread = charging->threads[weight->track],
                     .amount = (double)weight->amount};
    charge.callers = intern(&measuring->measurements->paths, (Text){(const char *)path, count * sizeof *path});
    charge.through = text_of_function(charging, ownership->through);
    measuring->comparison->changes.items[charge.key].is_broken |= ownership->is_broken;
    add_charge(measuring, charging->source, charge);
}

/* All of a wait's library functions weigh the same, so only the program's are listed. The caller frees the array. */
static bool *find_owning_functions(Charging *charging, const StackWeights *weights) {
    bool *owns = allocate(interner_count(&charging->stacks.walker.names), sizeof *owns);
    for (Index i = 0; i < weights->count; i++) {
        find_owner_of(charging, weights->items[i].stack);
        for (Index at = 0; at < charging->ownership.functions.count; at++)
            owns[charging->ownership.functions.items[at]] = true;
    }
    return owns;
}

static void add_functions(Charging *charging, Index kind, Index metric, bool are_waits, double grain) {
    const Layer *layer = charging->stacks.layer;
    Walker *walker = &charging->stacks.walker;
    StackWeights weights = {0};
    for (Index i = 0; i < layer->weights.count; i++)
        if (layer->weights.items[i].metric == metric &&
            (kind != KIND_WAIT || layer->weights.items[i].track == charging->bounding))
            PUSH(weights, (StackWeight){layer->weights.items[i].stack, layer->weights.items[i].amount});
    FunctionTotal *totals = find_function_totals(walker, &weights);
    bool *owns = kind == KIND_WAIT ? find_owning_functions(charging, &weights) : NULL;
    Index *keys = allocate_indexes(interner_count(&walker->names));
    for (Index i = 0; i < interner_count(&walker->names); i++) {
        Cost cost = {.kind = kind,
                     .name = interner_key(&walker->names, i),
                     .unit = layer_text(layer, layer->metrics.items[metric].unit),
                     .grain = grain};
        cost.total = cost.typical = (double)totals[i].total;
        if (totals[i].stacks && (!owns || owns[i]))
            keys[i] = add_cost(charging->measuring, charging->source, &cost);
    }
    for (Index i = 0; charging->measuring->measurements->is_for_judging && i < layer->weights.count; i++)
        if (layer->weights.items[i].metric == metric &&
            (!are_waits || layer->weights.items[i].track == charging->bounding))
            charge_owner(charging, &layer->weights.items[i], keys);
    FREE_ALL(weights.items, totals, owns, keys);
}

bool add_stack_costs(Measuring *measuring, const Source *source, double grain, Error *error) {
    Charging charging = {.measuring = measuring, .source = source};
    StoredStacks *stacks = &charging.stacks;
    bool ok = load_stacks(measuring->session, source->layer->id, stacks, error) &&
              use_stable_names(measuring->session, source->layer->id, stacks, error) && name_threads(&charging, error);
    Index chosen = metric_named(stacks->layer, text_of(source->metric)),
          waits = metric_named(stacks->layer, TEXT(OFF_CPU_METRIC));
    if (ok && chosen != NO_INDEX) {
        charging.kinds = classify_sites(&stacks->walker);
        charging.texts = allocate_indexes(interner_count(&stacks->walker.names));
        charging.bounding = waits == NO_INDEX ? NO_INDEX : find_bounding_thread(&charging, chosen, waits);
        if (is_measured(measuring, KIND_FUNCTION))
            add_functions(&charging, KIND_FUNCTION, chosen, chosen == waits, chosen == waits ? 0 : grain);
        if (is_measured(measuring, KIND_WAIT) && waits != NO_INDEX &&
            (!measuring->comparison->options.metric ? waits != chosen : !is_measured(measuring, KIND_FUNCTION)))
            add_functions(&charging, KIND_WAIT, waits, true, 0);
    }
    FREE_ALL(charging.kinds, charging.threads, charging.texts, charging.ownership.functions.items);
    stored_stacks_free(stacks);
    return ok;
}
