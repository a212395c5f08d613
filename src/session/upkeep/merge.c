/* A layer's ids are moved as a block to fresh ones in each table, and every reference moves with its table.
 * The model says which tables and columns those are. */
#include "session/upkeep/merge.h"

#include <inttypes.h>

#include "session/catalog.h"
#include "session/placing/history.h"
#include "session/placing/placement.h"
#include "session/sql/query.h"
#include "session/sql/sql_source.h"
#include "session/summary.h"
#include "session/writing/ids.h"

/* One table's part in the merge. */
typedef struct {
    Buffer columns;                 /* Ours, and then the user's that both sessions have. */
    int64_t lowest, highest, shift; /* The ids of the layer in hand, and what is added to them. */
} Part;

typedef struct {
    Session *into, *from;
    Model model;
    Part *parts; /* By table of the model. */
    Cell source_id;
    MergeOptions options;
    Interner merged_ids; /* In `into`. */
} Merge;

#define COLUMNS_OF_TABLE "SELECT name FROM pragma_table_info(?1)"

static bool list_columns(const Merge *merge, const ModelTable *table, Buffer *columns, Error *error) {
    for (Index i = 0; i < table->columns.count; i++)
        sql_add(columns, "%s[%s]", i ? ", " : "", table->columns.items[i].name);
    Query column = query_start(merge->from, COLUMNS_OF_TABLE, CELLS(cell_string(table->name)));
    bool ok = true;
    while (ok && query_next(&column)) {
        const char *name = query_text(&column, 0).bytes;
        int64_t is_in_both;
        if (model_column(table, name))
            continue;
        ok = session_integer(merge->into, "SELECT EXISTS (" COLUMNS_OF_TABLE " WHERE name = ?2 COLLATE NOCASE)",
                             CELLS(cell_string(table->name), cell_string(name)), &is_in_both, error);
        if (is_in_both == 1)
            sql_add(columns, ", \"%w\"", name);
        else
            buffer_printf(&merge->into->news, "%s: your column %s.%s was not copied, since %s has none of that name\n",
                          merge->from->path, table->name, name, merge->into->path);
    }
    return query_finish(&column, error) && ok;
}

static bool choose_shift(Merge *merge, const ModelTable *table, Part *part, Error *error) {
    if (!model_column(table, "id"))
        return true;
    Buffer sql = {0};
    sql_add(&sql, "SELECT min(id), max(id) FROM %s WHERE %s", table->name, table->filter);
    Query range = query_start(merge->from, buffer_string(&sql), CELLS(merge->source_id));
    query_next(&range);
    part->lowest = query_integer(&range, 0);
    part->highest = query_integer(&range, 1);
    buffer_free(&sql);
    int64_t first;
    if (!query_finish(&range, error))
        return false;
    if (part->lowest == NO_NUMBER)
        return true;
    bool ok = ids_reserve(merge->into, table->name, part->highest - part->lowest + 1, &first, error);
    part->shift = ok ? first - part->lowest : 0;
    return ok;
}

static bool fail_orphan(const Merge *merge, const ModelTable *table, Error *error) {
    return fail(error, "%s: rows of %s refer to rows that are gone; `tsdb check --repair --db %s` mends that",
                merge->from->path, table->name, merge->from->path);
}

/* False if the id lies outside the layer, where it could land in another. */
static bool move_id(const Part *target, int64_t *id) {
    bool is_own = *id >= target->lowest && *id <= target->highest;
    *id += is_own ? target->shift : 0;
    return is_own;
}

/* The one reference that the catalogue cannot know of: a stack's frames, as a JSON array. */
static bool move_frame_ids(const Merge *merge, Text ids, Buffer *moved) {
    const Part *frames = &merge->parts[model_table(&merge->model, "frames") - merge->model.items];
    bool ok = true;
    moved->length = 0;
    ids = text_before(text_from(ids, 1), ids.length - 2);
    for (int64_t id; ok && ids.length; buffer_add_integer(moved, id)) {
        ok = parse_integer(text_trim(text_take_until(&ids, ',')), &id) && move_id(frames, &id);
        buffer_add_byte(moved, moved->length ? ',' : '[');
    }
    buffer_add_string(moved, moved->length ? "]" : "[]");
    return ok;
}

static bool bind_row(const Merge *merge, const ModelTable *table, Query *row, Query *insert, Buffer *scratch) {
    bool ok = true;
    for (int at = 0; ok && at < sqlite3_column_count(row->statement); at++) {
        const ModelColumn *column = at < (int)table->columns.count ? &table->columns.items[at] : NULL;
        int64_t id = column && column->target != NO_INDEX ? query_integer(row, at) : NO_NUMBER;
        if (id != NO_NUMBER) {
            ok = move_id(&merge->parts[column->target], &id);
            query_bind(insert, at + 1, cell_integer(id));
        } else if (column && strcmp(column->name, "frame_ids") == 0) {
            ok = move_frame_ids(merge, query_text(row, at), scratch);
            query_bind(insert, at + 1, cell_text(buffer_text(scratch)));
        } else {
            query_bind_column(insert, at + 1, row, at);
        }
    }
    return ok;
}

static Query start_select(const Merge *merge, const ModelTable *table, const char *filter) {
    Buffer sql = {0};
    sql_add(&sql, "SELECT %s FROM %s WHERE %s", buffer_string(&merge->parts[table - merge->model.items].columns),
            table->name, filter);
    Query select = query_start(merge->from, buffer_string(&sql), CELLS(merge->source_id));
    buffer_free(&sql);
    return select;
}

static Query start_insert(const Merge *merge, const ModelTable *table, const Query *select, const char *on_conflict) {
    Buffer sql = {0};
    sql_add(&sql, "INSERT OR FAIL INTO %s (%s) VALUES (?", table->name,
            buffer_string(&merge->parts[table - merge->model.items].columns));
    for (int at = 1; at < sqlite3_column_count(select->statement); at++)
        buffer_add_string(&sql, ", ?");
    buffer_printf(&sql, ")%s", on_conflict);
    Query insert = query_start(merge->into, buffer_string(&sql), NO_CELLS);
    buffer_free(&sql);
    return insert;
}

static bool copy_table(Merge *merge, const ModelTable *table, Error *error) {
    if (!choose_shift(merge, table, &merge->parts[table - merge->model.items], error))
        return false;
    Buffer scratch = {0};
    Query row = start_select(merge, table, table->filter), insert = start_insert(merge, table, &row, "");
    bool ok = true;
    while (ok && !insert.error.kind && query_next(&row)) {
        ok = bind_row(merge, table, &row, &insert, &scratch) || fail_orphan(merge, table, error);
        if (ok)
            query_run_again(&insert);
    }
    buffer_free(&scratch);
    ok = query_finish(&insert, error) && ok;
    return query_finish(&row, error) && ok;
}

static int place_of(const ModelTable *table, const char *column) {
    return (int)(model_column(table, column) - table->columns.items);
}

/* What the layer's user put in columns of their own stays, and the other session's fills what is empty. */
static void add_updates(Buffer *sql, const ModelTable *layers, const Query *row, bool only_users) {
    sql_add(sql, " ON CONFLICT (id) DO UPDATE SET name = layers.name");
    for (int at = only_users ? (int)layers->columns.count : 1; at < sqlite3_column_count(row->statement); at++) {
        const char *name = sqlite3_column_name(row->statement, at);
        if (at < (int)layers->columns.count)
            sql_add(sql, ", \"%w\" = excluded.\"%w\"", name, name);
        else
            sql_add(sql, ", \"%w\" = coalesce(layers.\"%w\", excluded.\"%w\")", name, name, name);
    }
}

static bool copy_own_row(Merge *merge, const ModelTable *layers, Query *row, Placed *placed, Error *error) {
    Buffer updates = {0};
    add_updates(&updates, layers, row, is_already_there(placed));
    Query insert = start_insert(merge, layers, row, buffer_string(&updates));
    buffer_free(&updates);
    for (int at = 0; at < sqlite3_column_count(row->statement); at++)
        query_bind_column(&insert, at + 1, row, at);
    query_bind(&insert, 1 + place_of(layers, "id"), cell_integer(placed->id));
    query_bind(&insert, 1 + place_of(layers, "name"), cell_text(buffer_text(&placed->name)));
    query_bind(&insert, 1 + place_of(layers, "repeat"), cell_integer(placed->repeat));
    query_bind(&insert, 1 + place_of(layers, "history_place"), cell_integer(placed->history_place));
    query_run_again(&insert);
    placed->id = placed->id == NO_NUMBER ? sqlite3_last_insert_rowid(merge->into->db) : placed->id;
    return query_finish(&insert, error);
}

static bool copy_tags(const Merge *merge, int64_t id, Error *error) {
    Query tag = query_start(merge->from, "SELECT key || '=' || value FROM tags WHERE layer_id = ?1 ORDER BY id",
                            CELLS(merge->source_id));
    bool ok = true;
    while (ok && query_next(&tag))
        ok = catalog_tag(merge->into, id, query_text(&tag, 0), error);
    return query_finish(&tag, error) && ok;
}

static bool copy_rows(Merge *merge, const ModelTable *layers, Query *row, const Placed *placed, Error *error) {
    Part *own = &merge->parts[layers - merge->model.items];
    own->lowest = own->highest = merge->source_id.integer;
    own->shift = placed->id - own->lowest;
    bool ok = true, summarizes = placed->is_summary && !query_integer(row, place_of(layers, "is_summary"));
    for (Index i = 0; ok && i < merge->model.count; i++) {
        const ModelTable *table = &merge->model.items[i];
        bool is_left_out = strcmp(table->name, "tags") == 0 || (summarizes && is_event_table(table->name));
        ok = !table->filter || is_left_out || copy_table(merge, table, error);
    }
    return ok && (!summarizes || keep_summary(merge->into, placed->id, merge->from, merge->source_id.integer, error));
}

static Placement describe_layer(const Merge *merge, const ModelTable *layers, Query *row) {
    bool is_summary = query_integer(row, place_of(layers, "is_summary")) == 1;
    return (Placement){
        .name = query_text(row, place_of(layers, "name")),
        .replace = merge->options.replace,
        .wants_summary = merge->options.as_summaries || is_summary,
        .has_events = !is_summary,
        .spared = &merge->merged_ids,
        .run = query_text(row, place_of(layers, "run")),
        .rank = query_integer(row, place_of(layers, "rank")),
        .target_pid = query_integer(row, place_of(layers, "target_pid")),
        .reader_version = query_integer(row, place_of(layers, "reader_version")),
        .derived_version = query_integer(row, place_of(layers, "derived_version")),
        .format = query_text(row, place_of(layers, "format")),
        .source = query_text(row, place_of(layers, "source")),
        .source_path = query_text(row, place_of(layers, "source_path")),
        .content_hash = query_text(row, place_of(layers, "content_hash")),
        .options = query_text(row, place_of(layers, "import_options")),
        .recording = query_text(row, place_of(layers, "recording")),
        .table_names = query_text(row, place_of(layers, "table_names")),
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
    const ModelTable *layers = model_table(&merge->model, "layers");
    merge->source_id = table_cell(list, index, MERGED_ID);
    Query row = start_select(merge, layers, "id = ?1");
    bool ok = query_next(&row);
    Placement placement = describe_layer(merge, layers, &row);
    placement.successor = successor;
    placement.repeat = cell_whole(table_cell(list, index, MERGED_FIXED_REPEAT));
    placement.has_companions = shared_repeat != NO_NUMBER;
    placement.former_repeat =
        placement.has_companions ? shared_repeat : cell_whole(table_cell(list, index, MERGED_REPEAT));
    Placed placed = {0};
    ok = ok && place_layer(merge->into, placement, &placed, error) &&
         copy_own_row(merge, layers, &row, &placed, error) && copy_tags(merge, placed.id, error) &&
         (is_already_there(&placed) || copy_rows(merge, layers, &row, &placed, error));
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
    bool ok = model_load(schema_version(), &merge.model, error);
    merge.parts = allocate(merge.model.count, sizeof *merge.parts);
    for (Index i = 0; ok && i < merge.model.count; i++)
        ok = list_columns(&merge, &merge.model.items[i], &merge.parts[i].columns, error);
    ok = ok && merge_layers(&merge, outcome, error);
    for (Index i = 0; i < merge.model.count; i++)
        buffer_free(&merge.parts[i].columns);
    free(merge.parts);
    model_free(&merge.model);
    interner_free(&merge.merged_ids);
    return ok;
}
