#include "session/upkeep/merge.h"

#include <inttypes.h>

#include "session/placing/history.h"
#include "session/placing/placement.h"
#include "session/sql/query.h"
#include "session/sql/sql_source.h"
#include "session/upkeep/copying.h"

typedef struct {
    Session *into, *from;
    Copier copier;
    MergeOptions options;
    Interner merged_ids; /* In `into`. */
} Merge;

static Placement describe_layer(const Merge *merge, Query *row) {
    const Copier *copier = &merge->copier;
    bool is_summary = query_integer(row, layer_column(copier, "is_summary")) == 1;
    return (Placement){
        .name = query_text(row, layer_column(copier, "name")),
        .replace = merge->options.replace,
        .wants_summary = merge->options.as_summaries || is_summary,
        .has_events = !is_summary,
        .spared = &merge->merged_ids,
        .run = query_text(row, layer_column(copier, "run")),
        .rank = query_integer(row, layer_column(copier, "rank")),
        .target_pid = query_integer(row, layer_column(copier, "target_pid")),
        .reader_version = query_integer(row, layer_column(copier, "reader_version")),
        .derived_version = query_integer(row, layer_column(copier, "derived_version")),
        .format = query_text(row, layer_column(copier, "format")),
        .source = query_text(row, layer_column(copier, "source")),
        .source_path = query_text(row, layer_column(copier, "source_path")),
        .content_hash = query_text(row, layer_column(copier, "content_hash")),
        .options = query_text(row, layer_column(copier, "import_options")),
        .recording = query_text(row, layer_column(copier, "recording")),
        .table_names = query_text(row, layer_column(copier, "table_names")),
    };
}

/* The columns of schema/placing/merged_layers.sql. */
enum { MERGED_ID, MERGED_RUN, MERGED_FIXED_REPEAT, MERGED_REPEAT, MERGED_COMPANIONS };

/* A repeat that the user chose is fixed. Any other gives way to a layer that is there already. */
static bool merge_layer(Merge *merge, const Table *list, Index index, Text successor, int64_t shared_repeat,
                        Buffer *outcome, Error *error) {
    static const char *const verbs[] = {[PLACED_NEW] = "was merged as",
                                        [PLACED_ALREADY_THERE] = "is already there, as",
                                        [PLACED_STALE_BUT_EDITED] = "is already there, as",
                                        [PLACED_REPLACED] = "replaced",
                                        [PLACED_REFRESHED] = "refreshed",
                                        [PLACED_FILLED_IN] = "filled in the summary"};
    Query row = select_layer(&merge->copier, table_cell(list, index, MERGED_ID));
    bool ok = query_next(&row);
    Placement placement = describe_layer(merge, &row);
    placement.successor = successor;
    placement.repeat = cell_whole(table_cell(list, index, MERGED_FIXED_REPEAT));
    placement.has_companions = shared_repeat != NO_NUMBER;
    placement.former_repeat =
        placement.has_companions ? shared_repeat : cell_whole(table_cell(list, index, MERGED_REPEAT));
    Placed placed = {0};
    ok = ok && place_layer(merge->into, placement, &placed, error) && copy_layer(&merge->copier, &row, &placed, error);
    intern(&merge->merged_ids, KEY(placed.id));
    buffer_printf(outcome, "%s: %.*s %s %s", merge->from->path, (int)placement.name.length,
                  ok ? placement.name.bytes : "", verbs[placed.as], buffer_string(&placed.name));
    if (placement.run.bytes)
        buffer_printf(outcome, " (run %s, repeat %" PRId64 ")", placement.run.bytes, placed.repeat);
    buffer_add_byte(outcome, '\n');
    placed_free(&placed);
    return query_finish(&row, error) && ok;
}

/* The layers of one repeat stay together. Only the first of them lists the rest. */
static bool choose_shared_repeat(const Merge *merge, const Table *list, Index index, int64_t *repeat, Error *error) {
    Cell companions = table_cell(list, index, MERGED_COMPANIONS);
    if (companions.type == CELL_NULL)
        return true;
    Query choice =
        query_file(merge->into, "schema/placing/shared_repeat.sql",
                   CELLS(table_cell(list, index, MERGED_RUN), table_cell(list, index, MERGED_REPEAT), companions));
    query_next(&choice);
    *repeat = query_integer(&choice, 0);
    return query_finish(&choice, error);
}

static bool merge_layers(Merge *merge, Buffer *outcome, Error *error) {
    Table list = {0};
    Query layers = query_file(merge->from, "schema/placing/merged_layers.sql", NO_CELLS);
    query_fill(&layers, &list, NO_INDEX);
    Index count = table_row_count(&list);
    Text *runs = allocate(count, sizeof *runs), *successors = allocate(count, sizeof *successors);
    for (Index i = 0; i < count; i++)
        runs[i] = cell_words(table_cell(&list, i, MERGED_RUN));
    bool ok = query_finish(&layers, error) && history_find_successors(merge->into, runs, count, successors, error);
    int64_t shared_repeat = NO_NUMBER;
    for (Index i = 0; ok && i < count; i++)
        ok = choose_shared_repeat(merge, &list, i, &shared_repeat, error) &&
             merge_layer(merge, &list, i, successors[i], shared_repeat, outcome, error);
    free(runs);
    free(successors);
    table_free(&list);
    return ok;
}

bool session_merge(Session *into, Session *from, MergeOptions options, Buffer *outcome, Error *error) {
    Merge merge = {.into = into, .from = from, .options = options};
    bool ok = copier_start(&merge.copier, into, from, error) && merge_layers(&merge, outcome, error);
    copier_free(&merge.copier);
    interner_free(&merge.merged_ids);
    return ok;
}
