#include "analysis/stacks/stored_stacks.h"

#include "analysis/stacks/metrics.h"
#include "base/sort.h"
#include "layer/stacks.h"
#include "session/loader.h"
#include "session/sql/sql_source.h"

bool load_stacks(Session *session, int64_t layer_id, StoredStacks *stacks, Error *error) {
    stacks->layer = layer_new();
    bool ok = load_layer(session, layer_id, PART_STACKS, stacks->layer, &stacks->source, error);
    stacks->walker = walker_of(stacks->layer);
    return ok;
}

void stored_stacks_free(StoredStacks *stacks) {
    walker_free(&stacks->walker);
    row_source_free(&stacks->source);
    layer_free(stacks->layer);
}

Index metric_named(const Layer *layer, Text name) {
    Index found = NO_INDEX;
    for (Index i = 0; i < layer->metrics.count; i++) {
        Text own = layer_text(layer, layer->metrics.items[i].name);
        if (text_equals(own, name))
            return i;
        found = is_same_event(own, name) && (found == NO_INDEX || i == layer->default_metric) ? i : found;
    }
    return found;
}

static int ascending(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

Index stored_record(const StoredStacks *stacks, RecordKind kind, int64_t id) {
    const RecordIds *ids = &stacks->source.ids[kind];
    Index count = ids->stored.count ? COUNT_UP_TO(ids->stored, &id, ascending, NULL) : 0;
    return count && ids->stored.items[count - 1] == id ? count - 1 : NO_INDEX;
}

bool use_stable_names(Session *session, int64_t layer_id, StoredStacks *stacks, Error *error) {
    Walker *walker = &stacks->walker;
    Index count = interner_count(&walker->names), *stable = allocate_indexes(count);
    Query name =
        query_file(session, "schema/exports/stable_names.sql", CELLS(cell_integer(layer_id), cell_integer(true)));
    while (query_next(&name)) {
        Index function = interner_find(&walker->names, query_text(&name, 0));
        if (function < count)
            stable[function] = intern(&walker->names, query_text(&name, 1));
    }
    for (Index i = 0; i < walker->sites.count; i++) {
        Index *function = &walker->sites.items[i].function;
        *function = stable[*function] == NO_INDEX ? *function : stable[*function];
    }
    free(stable);
    return query_finish(&name, error);
}

bool find_weight_scales(Session *session, const LayerIds *layers, double **scales, double *finest, Error *error) {
    bool ok = true;
    *scales = allocate(layers->count, sizeof **scales);
    *finest = 1;
    for (Index i = 0; ok && i < layers->count; i++) {
        int64_t scale = NO_NUMBER;
        ok = session_integer(session, "SELECT json_extract(metadata, '$.weight_scale') FROM layers WHERE id = ?1",
                             CELLS(cell_integer(layers->items[i])), &scale, error);
        (*scales)[i] = (double)larger(scale, 1);
        *finest = fmax(*finest, (*scales)[i]);
    }
    for (Index i = 0; ok && i < layers->count; i++)
        (*scales)[i] = *finest / (*scales)[i];
    return ok;
}

/* `strings` is by the StringId in `from`, so that a long name is read once. */
static StringId copy_string(Layer *pool, const Layer *from, StringId *strings, StringId id) {
    return strings[id] = strings[id] ? strings[id] : layer_string(pool, layer_text(from, id));
}

/* The caller frees the array, which is by frame. */
static Index *copy_frames(Layer *pool, const StoredStacks *from) {
    const Layer *layer = from->layer;
    Index *copies = allocate(layer->frames.count, sizeof *copies);
    StringId *strings = allocate(string_id_count(layer), sizeof *strings);
    VECTOR(InlinedCaller) callers = {0};
    for (Index i = 0; i < layer->frames.count; i++, callers.count = 0) {
        Frame frame = layer->frames.items[i];
        StringId *texts[] = {&frame.module, &frame.symbol, &frame.file};
        for (size_t text = 0; text < COUNT_OF(texts); text++)
            *texts[text] = copy_string(pool, layer, strings, *texts[text]);
        for (Index at = from->walker.first_site[i + 1] - 1; at-- > from->walker.first_site[i];) {
            const Site *site = &from->walker.sites.items[at];
            StringId symbol = layer_string(pool, interner_key(&from->walker.names, site->function));
            PUSH(callers, (InlinedCaller){0, callers.count + 1, symbol, copy_string(pool, layer, strings, site->file),
                                          site->line});
        }
        copies[i] = layer_inlined_frame(pool, frame, callers.items, callers.count);
    }
    free(callers.items);
    free(strings);
    return copies;
}

static void add_to_pool(Layer *pool, const StoredStacks *from, double scale) {
    const Layer *layer = from->layer;
    Index *frames = copy_frames(pool, from), *metrics = allocate(layer->metrics.count, sizeof *metrics);
    Index track = layer_track(pool, (Track){.kind = TRACK_THREAD});
    for (Index i = 0; i < layer->metrics.count; i++)
        metrics[i] = metric_named(pool, layer_text(layer, layer->metrics.items[i].name));
    pool->default_metric = pool->metrics.count ? pool->default_metric : layer->default_metric;
    for (Index i = 0; i < layer->metrics.count; i++)
        if (metrics[i] == NO_INDEX)
            metrics[i] = layer_metric(pool, layer_text(layer, layer->metrics.items[i].name),
                                      layer_text(layer, layer->metrics.items[i].unit));
    FrameList stack = {0};
    for (Index i = 0; i < layer->weights.count; i++, stack.count = 0) {
        const Weight *weight = &layer->weights.items[i];
        for (Index at = layer->stack_openings.items[weight->stack]; at < stack_depth(layer, weight->stack); at++)
            PUSH(stack, frames[stack_frame(layer, weight->stack, at)]);
        layer_weigh(pool, metrics[weight->metric], track, layer_stack(pool, stack.items, stack.count),
                    scale == 1 ? weight->amount : (int64_t)fmax(-0x1p62, fmin((double)weight->amount * scale, 0x1p62)));
    }
    free(stack.items);
    free(metrics);
    free(frames);
}

bool load_pooled_stacks(Session *session, const LayerIds *layers, StoredStacks *stacks, Error *error) {
    double *scales, finest;
    *stacks = (StoredStacks){.layer = layer_new()};
    bool ok = find_weight_scales(session, layers, &scales, &finest, error);
    for (Index i = 0; ok && i < layers->count; i++) {
        StoredStacks own;
        if ((ok = load_stacks(session, layers->items[i], &own, error)))
            add_to_pool(stacks->layer, &own, scales[i]);
        stored_stacks_free(&own);
    }
    free(scales);
    stacks->walker = walker_of(stacks->layer);
    return ok;
}
