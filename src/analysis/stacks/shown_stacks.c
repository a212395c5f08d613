#include "analysis/stacks/shown_stacks.h"

#include "analysis/stacks/metrics.h"
#include "analysis/stacks/stored_stacks.h"
#include "base/json.h"
#include "base/utf8.h"

/* A run is summed up only for people. */
enum { LONGEST_NAME_BYTES = 4000 };

bool choose_shown_metric(Session *session, const LayerIds *layers, const char *metric, ShownStacks *shown,
                         Error *error) {
    FoundMetric found = {0};
    Interner spellings = {0};
    Buffer name = {0};
    bool ok = true;
    for (Index i = 0; ok && i < layers->count; i++, name.length = 0) {
        ok = metric ? catalog_name_of(session, layers->items[i], &name, error) &&
                          require_metric(session, layers->items[i], buffer_string(&name), metric, &found, error)
                    : find_metric(session, layers->items[i],
                                  shown->metric.length ? buffer_string(&shown->metric) : NULL, &found, error);
        Index known = interner_count(&spellings);
        if (!ok || !found.name.length || intern(&spellings, buffer_text(&found.name)) < known)
            continue;
        sql_add(&shown->spellings, "%s%Q", known ? ", " : "", buffer_string(&found.name));
        buffer_add(&shown->metric, known ? NO_TEXT : buffer_text(&found.name));
    }
    found_metric_free(&found);
    interner_free(&spellings);
    buffer_free(&name);
    return ok;
}

static bool keep_those_with_metric(Session *session, const LayerIds *layers, const char *metric, LayerIds *kept,
                                   Error *error) {
    FoundMetric found = {0};
    bool ok = true;
    for (Index i = 0; ok && i < layers->count; i++)
        if ((ok = find_metric(session, layers->items[i], metric, &found, error)) && found.name.length)
            PUSH(*kept, layers->items[i]);
    found_metric_free(&found);
    return ok;
}

static void add_hot_path(Buffer *json, const StoredStacks *pool, Text metric, double parts) {
    StackWeights weights = weights_in(pool->layer, metric_named(pool->layer, metric));
    HotPath path = find_hot_path(&pool->walker, &weights);
    for (Index i = 0; i < path.count; i++) {
        buffer_add_string(json, i ? ",[" : "[");
        json_add_string(json, utf8_cut(interner_key(&pool->walker.names, path.items[i].function), LONGEST_NAME_BYTES));
        buffer_add_byte(json, ',');
        json_add_cell(json, cell_real((double)path.items[i].total / parts));
        buffer_add_byte(json, ']');
    }
    free(path.items);
    free(weights.items);
}

bool find_shared_hot_path(Session *session, const LayerIds *layers, ShownStacks *shown, Error *error) {
    LayerIds kept = {0};
    double *scales = NULL, finest = 1;
    bool ok = !shown->metric.length ||
              (keep_those_with_metric(session, layers, buffer_string(&shown->metric), &kept, error) &&
               find_weight_scales(session, &kept, &scales, &finest, error));
    buffer_add_byte(&shown->hot_path, '[');
    if (ok && kept.count) {
        StoredStacks pool;
        if ((ok = load_pooled_stacks(session, &kept, &pool, error)))
            add_hot_path(&shown->hot_path, &pool, buffer_text(&shown->metric), kept.count * finest);
        stored_stacks_free(&pool);
    }
    buffer_add_byte(&shown->hot_path, ']');
    free(scales);
    free(kept.items);
    return ok;
}

void shown_stacks_free(ShownStacks *shown) {
    buffer_free(&shown->metric);
    buffer_free(&shown->spellings);
    buffer_free(&shown->hot_path);
}
