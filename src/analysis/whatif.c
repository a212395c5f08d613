#include "analysis/whatif.h"

#include <inttypes.h>

#include "base/nearest.h"
#include "session/catalog.h"
#include "session/loader.h"
#include "session/sql/sql_source.h"
#include "session/summary.h"

bool parse_change(const char *word, Changes *changes, Error *error) {
    Text whole = text_of(word), what = text_before(whole, text_find_last_byte(whole, '='));
    Text pattern = what, name = text_take_until(&pattern, ':');
    double factor;
    if (what.length == whole.length)
        return fail_usage(error, "\"%s\" has no factor; %s=0.5 would make it twice as fast", word, word);
    if (!parse_real(text_from(whole, what.length + 1), &factor) || factor < 0 || factor > (double)LARGEST_FACTOR)
        return fail_usage(error,
                          "the factor in \"%s\" must be a number from 0 to %d; 0.5 is twice as fast, and 0 is free",
                          word, LARGEST_FACTOR);
    Change change = {.factor = (float)factor};
    while (change.kind < CHANGE_KIND_COUNT && !text_is(name, change_kind_names[change.kind]))
        change.kind++;
    if (change.kind == CHANGE_KIND_COUNT || (change.kind >= CHANGE_OP ? !pattern.length : name.length != what.length))
        return fail_usage(
            error,
            "\"%.*s\" is none of gpu, compute, communication, memory, host, input, syncs, op:GLOB, kernel:GLOB and frame:GLOB",
            (int)what.length, what.bytes);
    change.pattern = pattern.length ? copy_text(pattern) : NULL;
    PUSH(*changes, change);
    return true;
}

void changes_free(Changes *changes) {
    for (Index i = 0; i < changes->count; i++)
        free(changes->items[i].pattern);
    free(changes->items);
}

static const char *const subjects[CHANGE_KIND_COUNT] = {"launches",
                                                        "compute kernels",
                                                        "collectives",
                                                        "copies or memsets",
                                                        "work on the CPU",
                                                        "waits for a DataLoader",
                                                        "calls that wait for the GPU",
                                                        "ops",
                                                        "launches",
                                                        "Python frames, which take with_stack=True"};

static bool fail_unmatched(const Layer *layer, const char *layer_name, const Change *change, Error *error) {
    Interner names = {0};
    Buffer nearest = {0};
    for (Index i = 0; change->pattern && i < layer->labels.count; i++)
        if (is_subject_of(change->kind, &layer->labels.items[i]))
            intern(&names, layer_text(layer, layer->labels.items[i].name));
    if (interner_count(&names)) {
        add_nearest_names(&nearest, &names, text_of(change->pattern));
        error_set(error, ERROR_FAILED, 0, "no %s of %s matches \"%s\"; the nearest are %s",
                  change_kind_names[change->kind], layer_name, change->pattern, buffer_string(&nearest));
    } else {
        error_set(error, ERROR_FAILED, 0, "\"%s\" matches nothing: %s has no %s", change_kind_names[change->kind],
                  layer_name, subjects[change->kind]);
    }
    interner_free(&names);
    buffer_free(&nearest);
    return false;
}

typedef struct {
    Prediction prediction;
    Buffer remarks;
} Outcome;

/* That a trace has no collectives is an answer. A pattern that matches nothing is a mistake, as is a GPU that is not
 * there. */
static bool try_change(const Timetable *table, const char *layer_name, const Change *change, Pace *pace,
                       Buffer *remarks, Error *error) {
    if (apply_change(table, change, pace))
        return true;
    bool needs_gpu =
        change->kind != CHANGE_COMMUNICATION && change->kind != CHANGE_HOST && change->kind != CHANGE_INPUT;
    if (change->pattern || (needs_gpu && !table->layer->launches.count))
        return fail_unmatched(table->layer, layer_name, change, error);
    buffer_printf(remarks, "The capture has no %s. ", subjects[change->kind]);
    return true;
}

static bool replay_changes(const Layer *layer, const char *layer_name, const Changes *changes, Outcome *outcome,
                           Error *error) {
    Graph graph;
    Timetable table;
    graph_build(layer, &graph);
    bool ok = timetable_build(&graph, &table);
    graph_free(&graph);
    if (!ok)
        return fail(error, "%s has no ops or launches to replay; `tsdb report` says where its time goes", layer_name);
    Pace pace = recorded_pace(layer);
    for (Index i = 0; ok && i < changes->count; i++)
        ok = try_change(&table, layer_name, &changes->items[i], &pace, &outcome->remarks, error);
    if (ok) {
        Baseline baseline = find_baseline(&table);
        outcome->prediction = replay(&baseline, &pace, true);
        baseline_free(&baseline);
    }
    pace_free(&pace);
    timetable_free(&table);
    return ok;
}

static bool describe(Session *session, int64_t layer_id, const Outcome *outcome, Table *row, Error *error) {
    const Prediction *prediction = &outcome->prediction;
    Buffer path = {0};
    for (int i = 0; i < PATH_CATEGORY_COUNT; i++)
        buffer_printf(&path, "%s\"%s\":%" PRId64 "%s", i ? "," : "{", path_category_names[i], prediction->path_ns[i],
                      i + 1 == PATH_CATEGORY_COUNT ? "}" : "");
    Query query = query_file(session, "schema/replaying/whatif.sql",
                             CELLS(cell_integer(layer_id), cell_string(prediction->is_per_step ? "step" : "capture"),
                                   cell_integer(prediction->before_ns), cell_integer(prediction->after_ns),
                                   cell_text(buffer_text(&path)), cell_text(buffer_text(&outcome->remarks))));
    query_fill(&query, row, 1);
    bool ok = query_finish(&query, error);
    buffer_free(&path);
    return ok;
}

bool predict(Session *session, int64_t layer_id, const Changes *changes, Table *row, Error *error) {
    Layer *layer = layer_new();
    RowSource source = {0};
    Buffer name = {0};
    Outcome outcome = {0};
    bool ok = check_has_events(session, layer_id, "a replay", error) &&
              catalog_name_of(session, layer_id, &name, error) &&
              load_layer(session, layer_id, PART_SPANS, layer, &source, error) &&
              replay_changes(layer, buffer_string(&name), changes, &outcome, error) &&
              describe(session, layer_id, &outcome, row, error);
    buffer_free(&outcome.remarks);
    buffer_free(&name);
    row_source_free(&source);
    layer_free(layer);
    return ok;
}
