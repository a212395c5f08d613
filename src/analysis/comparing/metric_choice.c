/* One metric for both sides. One that a side lacks is an error, since it would pass for a growth from nothing. */
#include "analysis/comparing/sources.h"
#include "analysis/stacks/metrics.h"
#include "layer/stacks.h"
#include "session/catalog.h"

typedef struct {
    Session *session;
    const Comparison *comparison;
    Sources *sources;
    Index *parts; /* By source. Layers of one part, such as the stall logs beside profiles, share a metric. */
    FoundMetric found;
} Choosing;

/* Each layer of a part that only one side has is compared with whatever the other has alone. */
static bool find_parts(Choosing *choosing, Error *error) {
    const Sources *sources = choosing->sources;
    unsigned *sides = allocate(sources->count + 1, sizeof *sides);
    Interner names = {0};
    Buffer name = {0};
    bool ok = true;
    for (Index i = 0; ok && i < sources->count; i++, name.length = 0) {
        ok = session_text(choosing->session,
                          "SELECT format || coalesce(' ' || table_names, '') FROM layers WHERE id = ?1",
                          CELLS(cell_integer(sources->items[i].layer->id)), &name, error);
        choosing->parts[i] = intern(&names, buffer_text(&name));
        sides[choosing->parts[i]] |= 1U << sources->items[i].side;
    }
    for (Index i = 0; ok && choosing->comparison->sides[NEW].repeats && i < sources->count; i++)
        choosing->parts[i] = sides[choosing->parts[i]] == 3 ? choosing->parts[i] : sources->count;
    interner_free(&names);
    buffer_free(&name);
    free(sides);
    return ok;
}

/* Gives the part's layers that metric. *lacking becomes the first that has none like it, or NO_INDEX. */
static bool try_metric(Choosing *choosing, Index part, const char *wanted, Index *lacking, Error *error) {
    const Source *first = NULL;
    FoundMetric *found = &choosing->found;
    unsigned sides = 0;
    Index without = NO_INDEX;
    *lacking = NO_INDEX;
    for (Index i = 0; i < choosing->sources->count; i++) {
        Source *source = &choosing->sources->items[i];
        if (choosing->parts[i] != part)
            continue;
        if (!find_metric(choosing->session, source->layer->id, wanted, found, error))
            return false;
        char **texts[] = {&source->metric, &source->unit, &source->shown_metric};
        bool has = found->name.length && (!first || text_is(buffer_text(&found->unit), first->unit));
        for (size_t text = 0; text < COUNT_OF(texts); text++) {
            free(*texts[text]);
            *texts[text] = !has ? NULL
                                : copy_text(text == 1       ? buffer_text(&found->unit)
                                            : text && first ? text_of(first->metric)
                                                            : buffer_text(&found->name));
        }
        first = first || !has ? first : source;
        sides |= (unsigned)has << source->side;
        *lacking = *lacking == NO_INDEX && !has && found->all.length ? i : *lacking;
        without = without == NO_INDEX && !has ? i : without;
    }
    /* A layer with no stacks at all may be a rank that has none, so long as its side has another. */
    for (Index i = without; first && *lacking == NO_INDEX && i < choosing->sources->count; i++)
        *lacking = choosing->parts[i] == part && !(sides & 1U << choosing->sources->items[i].side) ? i : NO_INDEX;
    return true;
}

static bool fail_lacking(Choosing *choosing, Index lacking, const char *wanted, Error *error) {
    const Source *source = &choosing->sources->items[lacking];
    FoundMetric *found = &choosing->found;
    Buffer name = {0};
    if (catalog_name_of(choosing->session, source->layer->id, &name, error) &&
        find_metric(choosing->session, source->layer->id, wanted, found, error)) {
        if (found->name.length)
            error_set(error, ERROR_FAILED, 0,
                      "%s has the metric %s in another unit than the others, %s; record and print all alike",
                      buffer_string(&name), wanted, buffer_string(&found->unit));
        else
            error_set(error, ERROR_FAILED, 0, "%s has no metric %s; it has %s", buffer_string(&name), wanted,
                      found->all.length ? buffer_string(&found->all)
                                        : "no stacks at all, so record it like the others, or choose another --kind");
    }
    buffer_free(&name);
    return false;
}

/* Waits are compared beside the metric, so where they are the default, the first other one takes their place. */
static bool add_default(const Choosing *choosing, const Source *source, Buffer *name, Error *error) {
    return session_text(choosing->session,
                        "SELECT name FROM sample_metrics WHERE layer_id = ?1 ORDER BY name GLOB '" OFF_CPU_METRIC
                        "*', NOT is_default, id",
                        CELLS(cell_integer(source->layer->id)), name, error);
}

static bool is_weighed_by_metric(Text kind_name) {
    Kinds kinds = {0};
    Index kind = kind_named(&kinds, kind_name);
    kinds_free(&kinds);
    return kind == KIND_HEADLINE || kind == KIND_THREAD || kind_is_leaf(kind) || kind_is_walked(kind) ||
           kind_drills_down(kind);
}

/* The default of the part's first layer that has one, or else that of the first layer that lacks it. */
static bool choose_for_part(Choosing *choosing, Index part, Error *error) {
    const char *asked = choosing->comparison->options.metric;
    Buffer wanted = {0}, other = {0};
    Index lacking = NO_INDEX, still_lacking = 0;
    bool ok = true;
    buffer_add(&wanted, text_of(asked));
    for (Index i = 0; ok && !wanted.length && i < choosing->sources->count; i++)
        ok = choosing->parts[i] != part || add_default(choosing, &choosing->sources->items[i], &wanted, error);
    ok = ok && (!wanted.length || try_metric(choosing, part, buffer_string(&wanted), &lacking, error));
    if (ok && lacking != NO_INDEX && !asked) {
        ok = add_default(choosing, &choosing->sources->items[lacking], &other, error);
        ok = ok && (!other.length || try_metric(choosing, part, buffer_string(&other), &still_lacking, error));
    }
    const Comparison *comparison = choosing->comparison;
    const char *kind = comparison->options.kind;
    bool matters = !comparison->versions.left_out.count && (asked || !kind || is_weighed_by_metric(text_of(kind)));
    ok = ok && (lacking == NO_INDEX || still_lacking == NO_INDEX || !matters ||
                fail_lacking(choosing, lacking, buffer_string(&wanted), error));
    buffer_free(&wanted);
    buffer_free(&other);
    return ok;
}

bool list_sources(Session *session, const Comparison *comparison, Sources *sources, Error *error) {
    for (int side = 0; side < SIDE_COUNT; side++)
        for (Index i = 0; i < comparison->sides[side].layers.count; i++)
            PUSH(*sources, (Source){.side = side, .layer = &comparison->sides[side].layers.items[i]});
    Choosing choosing = {.session = session,
                         .comparison = comparison,
                         .sources = sources,
                         .parts = allocate(sources->count, sizeof(Index))};
    bool *is_done = allocate(sources->count + 1, sizeof *is_done);
    bool ok = find_parts(&choosing, error);
    for (Index i = 0; ok && i < sources->count; is_done[choosing.parts[i++]] = true)
        ok = is_done[choosing.parts[i]] || choose_for_part(&choosing, choosing.parts[i], error);
    found_metric_free(&choosing.found);
    free(choosing.parts);
    free(is_done);
    return ok;
}

void sources_free(Sources *sources) {
    for (Index i = 0; i < sources->count; i++) {
        free(sources->items[i].metric);
        free(sources->items[i].unit);
        free(sources->items[i].shown_metric);
    }
    free(sources->items);
}
