/* A layer's ids are moved as a block to follow the highest in each table, and every reference moves with its table.
 * The schema's REFERENCES clauses say which columns those are. */
#include "session/merge.h"

#include <inttypes.h>

#include "session/bulk.h"
#include "session/catalog.h"
#include "session/query.h"

typedef struct {
    Session *into, *from;
    int64_t source_id;
    Interner tables;
    VECTOR(int64_t) shifts; /* What is added to the ids of each of `tables`. */
} Merge;

static void set_shift(Merge *merge, Text table, int64_t shift) {
    intern(&merge->tables, table);
    PUSH(merge->shifts, shift);
}

static int64_t shift_of(const Merge *merge, Text table) {
    Index index = interner_find(&merge->tables, table);
    return index < merge->shifts.count ? merge->shifts.items[index] : 0;
}

static bool choose_shift(Merge *merge, const char *table, const char *filter, Index *rows, Error *error) {
    Buffer last = {0}, first = {0};
    buffer_printf(&last, "SELECT coalesce(max(rowid), 0) FROM %s", table);
    buffer_printf(&first, "SELECT coalesce(min(rowid), 0), count(*) FROM %s WHERE %s", table, filter);
    int64_t highest = 0;
    bool ok = session_integer(merge->into, buffer_string(&last), NO_CELLS, &highest, error);
    Query source = query_start(merge->from, buffer_string(&first), CELLS(cell_integer(merge->source_id)));
    if (query_next(&source)) {
        set_shift(merge, text_of(table), highest + 1 - query_integer(&source, 0));
        *rows = (Index)query_integer(&source, 1);
    }
    buffer_free(&last);
    buffer_free(&first);
    return query_finish(&source, error) && ok;
}

/* Lists the table's stored columns, and for each the expression that gives its value in the new session. */
static bool list_columns(const Merge *merge, const char *table, Buffer *columns, Buffer *select, Error *error) {
    Query column = query_start(
        merge->from,
        "SELECT printf('\"%w\"', c.name), iif(c.pk, ?1, f.\"table\"), c.name = 'frame_ids' FROM pragma_table_info(?1) c"
        " LEFT JOIN pragma_foreign_key_list(?1) f ON f.\"from\" = c.name ORDER BY c.cid",
        CELLS(cell_string(table)));
    while (query_next(&column)) {
        Text name = query_text(&column, 0), target = query_text(&column, 1);
        buffer_separate(columns, ", ");
        buffer_add(columns, name);
        buffer_add_string(select, select->length ? ", " : "SELECT ");
        if (query_integer(&column, 2))
            buffer_printf(select, "(SELECT json_group_array(value + %" PRId64 ") FROM json_each(frame_ids))",
                          shift_of(merge, TEXT("frames")));
        else
            buffer_add(select, name);
        if (target.bytes)
            buffer_printf(select, " + %" PRId64, shift_of(merge, target));
    }
    return query_finish(&column, error);
}

static void copy_row(void *source, Index unused, Row *row) {
    (void)unused;
    if (!query_next(source))
        return;
    int columns = sqlite3_column_count(((Query *)source)->statement);
    for (int column = 0; column < columns; column++)
        put(row, query_cell(source, column));
}

static bool copy_table(Merge *merge, const char *table, const char *filter, Error *error) {
    Buffer columns = {0}, select = {0};
    Index rows = 0;
    bool ok = choose_shift(merge, table, filter, &rows, error) && list_columns(merge, table, &columns, &select, error);
    if (ok && rows) {
        buffer_printf(&select, " FROM %s WHERE %s", table, filter);
        Query source = query_start(merge->from, buffer_string(&select), CELLS(cell_integer(merge->source_id)));
        if (sqlite3_column_count(source.statement) > MAX_BULK_COLUMNS)
            ok = fail(error, "%s: too many columns were added to the table %s", merge->from->path, table);
        ok = ok &&
             bulk_insert(merge->into, &(Bulk){table, buffer_text(&columns), NO_NUMBER, rows, copy_row, &source}, error);
        ok = query_finish(&source, error) && ok;
    }
    buffer_free(&columns);
    buffer_free(&select);
    return ok;
}

static bool copy_rows(Merge *merge, Error *error) {
    set_shift(merge, TEXT("layers"), sqlite3_last_insert_rowid(merge->into->db) - merge->source_id);
    Buffer table = {0};
    const char *filter;
    bool ok = true;
    for (Text position = NO_TEXT; ok && next_layer_table(&position, &table, &filter);)
        ok = copy_table(merge, buffer_string(&table), filter, error);
    buffer_free(&table);
    return ok;
}

enum {
    NAME,
    REPEAT,
    RUN,
    RANK,
    FORMAT,
    CONTENT_HASH,
    OPTIONS,
    RECORDING,
    TABLE_NAMES,
    COPIED = 15,
    ID = COPIED,
    FORMER_REPEAT
};
#define AFTER_REPEAT                                                                                                   \
    "run, rank, format, content_hash, import_options, recording, table_names, source, target_pid, start_ns, end_ns, imported_at, metadata"

static bool merge_layer(Session *into, Session *from, Query *layer, Buffer *outcome, Error *error) {
    Placement placement = {
        .name = query_text(layer, NAME),
        .run = query_text(layer, RUN),
        .repeat = query_integer(layer, REPEAT),
        .former_repeat = query_integer(layer, FORMER_REPEAT),
        .rank = query_integer(layer, RANK),
        .format = query_text(layer, FORMAT),
        .content_hash = query_text(layer, CONTENT_HASH),
        .options = query_text(layer, OPTIONS),
        .recording = query_text(layer, RECORDING),
        .table_names = query_text(layer, TABLE_NAMES),
    };
    Placed placed = {0};
    Merge merge = {.into = into, .from = from, .source_id = query_integer(layer, ID)};
    bool ok = catalog_place(into, &placement, &placed, error);
    if (ok && !placed.already_there) {
        Cell cells[COPIED] = {cell_text(buffer_text(&placed.name)), cell_integer(placed.repeat)};
        for (int column = RUN; column < COPIED; column++)
            cells[column] = query_cell(layer, column);
        ok = session_execute(into,
                             "INSERT INTO layers (name, repeat, " AFTER_REPEAT
                             ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                             (Cells){cells, COPIED}, error) &&
             copy_rows(&merge, error);
    }
    buffer_printf(outcome, "%s: %.*s %s %s", from->path, (int)placement.name.length, placement.name.bytes,
                  placed.already_there ? "is already there, as" : "was merged as", buffer_string(&placed.name));
    if (placement.run.bytes)
        buffer_printf(outcome, " (run %s, repeat %" PRId64 ")", placement.run.bytes, placed.repeat);
    buffer_add_byte(outcome, '\n');
    interner_free(&merge.tables);
    free(merge.shifts.items);
    buffer_free(&placed.name);
    return ok;
}

bool session_merge(Session *into, Session *from, Buffer *outcome, Error *error) {
    /* A repeat that the user chose is fixed. Any other gives way to a layer that is there already. */
    Query layer = query_start(from,
                              "SELECT name, json_extract(import_options, '$.repeat'), " AFTER_REPEAT
                              ", id, repeat FROM layers ORDER BY repeat, id",
                              NO_CELLS);
    bool ok = true;
    while (ok && query_next(&layer))
        ok = merge_layer(into, from, &layer, outcome, error);
    return query_finish(&layer, error) && ok;
}
