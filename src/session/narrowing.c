#include "session/narrowing.h"

#include <stdlib.h>

#include "base/process.h"
#include "derive/derive.h"
#include "narrow/narrow.h"
#include "session/loader.h"
#include "session/sql/model.h"
#include "session/sql/query.h"
#include "session/sql/sql_source.h"
#include "session/summary.h"
#include "session/writing/writer.h"

typedef struct {
    Session *from, to;
    const Filter *filter;
    Model model;
    bool ignored_any;
} Narrowing;

/* Copies the columns that the temporary session has, in the rows that meet `condition`, where ?1 is `id`. */
static bool copy_rows(Narrowing *narrowing, const char *table, const char *condition, int64_t id, Error *error) {
    Buffer columns = {0}, select_sql = {0}, insert_sql = {0};
    bool ok = session_text(&narrowing->to, "SELECT group_concat(printf('\"%w\"', name)) FROM pragma_table_info(?1)",
                           CELLS(cell_string(table)), &columns, error);
    sql_add(&select_sql, "SELECT %s FROM \"%w\" WHERE %s", buffer_string(&columns), table, condition);
    Query row = query_start(narrowing->from, buffer_string(&select_sql), CELLS(cell_integer(id)));
    int count = sqlite3_column_count(row.statement);
    sql_add(&insert_sql, "INSERT INTO \"%w\" (%s) VALUES (?", table, buffer_string(&columns));
    for (int at = 1; at < count; at++)
        buffer_add_string(&insert_sql, ", ?");
    buffer_add_byte(&insert_sql, ')');
    Query insert = query_start(&narrowing->to, buffer_string(&insert_sql), NO_CELLS);
    while (ok && !insert.error.kind && query_next(&row)) {
        for (int at = 0; at < count; at++)
            query_bind_column(&insert, at + 1, &row, at);
        query_run_again(&insert);
    }
    buffer_free(&columns);
    buffer_free(&select_sql);
    buffer_free(&insert_sql);
    ok = query_finish(&insert, error) && ok;
    return query_finish(&row, error) && ok;
}

#define EVERY_ROW "?1 IS NULL"

static bool copy_users_tables(Narrowing *narrowing, Error *error) {
    Query object = query_file(narrowing->from, "schema/narrowing/objects.sql", NO_CELLS);
    bool ok = true;
    while (ok && query_next(&object)) {
        Text type = query_text(&object, 0), name = query_text(&object, 1);
        int64_t is_there;
        ok =
            session_integer(&narrowing->to, "SELECT count(*) FROM pragma_table_xinfo(?1) WHERE ?2 IS NULL OR name = ?2",
                            CELLS(cell_text(text_is(type, "column") ? TEXT("layers") : name),
                                  text_is(type, "column") ? cell_text(name) : NULL_CELL),
                            &is_there, error) &&
            (is_there || (session_run(&narrowing->to, query_text(&object, 2).bytes, error) &&
                          (!text_is(type, "table") || copy_rows(narrowing, name.bytes, EVERY_ROW, NO_NUMBER, error))));
    }
    return query_finish(&object, error) && ok;
}

static bool copy_whole(Narrowing *narrowing, int64_t id, Error *error) {
    bool ok = copy_rows(narrowing, "layers", "id = ?1", id, error);
    for (Index i = 0; ok && i < narrowing->model.count; i++) {
        const ModelTable *table = &narrowing->model.items[i];
        ok = !table->filter || copy_rows(narrowing, table->name, table->filter, id, error);
    }
    return ok;
}

static bool store_narrowed(Narrowing *narrowing, int64_t id, Layer *layer, const Narrowed *narrowed, bool is_summary,
                           Error *error) {
    derive_layer(layer, processor_count());
    return copy_rows(narrowing, "layers", "id = ?1", id, error) &&
           copy_rows(narrowing, "tags", layer_filter("tags"), id, error) &&
           run_statements(&narrowing->to, "schema/narrowing/layer.sql",
                          CELLS(cell_integer(id), cell_integer(layer->start_ns), cell_integer(layer->end_ns),
                                cell_integer(narrowed->steps ? narrowed->steps : NO_NUMBER),
                                cell_integer(filters_time(narrowing->filter))),
                          error) &&
           session_write_rows(&narrowing->to, layer, id, is_summary, error);
}

/* As schema/narrowing/kept.sql says of a layer. Summaries that stay whole keep their rows' ids, and so go first. */
typedef enum { KEEPS_TOTALS, KEEPS_STACKS, KEEPS_EVENTS } Kept;

typedef struct {
    int64_t id, kept;
    bool is_selected;
    Narrowed narrowed;
} Outcome;

static bool narrow_stored(Narrowing *narrowing, Outcome *outcome, Error *error) {
    const Filter *filter = narrowing->filter;
    Layer *layer = layer_new();
    RowSource source;
    bool ok = load_layer(narrowing->from, outcome->id, ALL_PARTS, layer, &source, error);
    if (ok && outcome->kept == KEEPS_TOTALS && filter_keeps_all(layer, filter)) {
        ok = outcome->is_selected = copy_whole(narrowing, outcome->id, error);
    } else if (ok && (outcome->kept == KEEPS_TOTALS || (outcome->kept == KEEPS_STACKS && filters_time(filter)))) {
        ok = check_has_events(narrowing->from, outcome->id,
                              outcome->kept == KEEPS_STACKS ? "narrowing it in time" : "narrowing it", error);
    } else if (ok) {
        outcome->is_selected = narrow_layer(layer, filter, &outcome->narrowed);
        narrowing->ignored_any |= outcome->narrowed.ignored_any;
        ok = outcome->is_selected ? store_narrowed(narrowing, outcome->id, layer, &outcome->narrowed,
                                                   outcome->kept != KEEPS_EVENTS, error)
                                  : outcome->narrowed.miss.kind != ERROR_USAGE ||
                                        fail_usage(error, "%s", outcome->narrowed.miss.message);
    }
    row_source_free(&source);
    layer_free(layer);
    return ok;
}

static bool fail_missed(Session *session, const Outcome *outcome, Error *error) {
    Buffer name = {0};
    if (catalog_name_of(session, outcome->id, &name, error))
        error_set(error, ERROR_FAILED, 0, "%s %s", buffer_string(&name), outcome->narrowed.miss.message);
    buffer_free(&name);
    return false;
}

static bool narrow_layers(Narrowing *narrowing, const Scope *scope, Error *error) {
    Outcome *outcomes = allocate(scope->layers.count, sizeof *outcomes);
    bool *has_layer = allocate(scope->layers.count, sizeof *has_layer), ok = true;
    Interner ids = {0};
    for (Index i = 0; ok && i < scope->layers.count; i++) {
        Outcome *outcome = &outcomes[intern(&ids, KEY(scope->layers.items[i]))];
        outcome->id = scope->layers.items[i];
        Query kept = query_file(narrowing->from, "schema/narrowing/kept.sql", CELLS(cell_integer(outcome->id)));
        outcome->kept = query_next(&kept) ? query_integer(&kept, 0) : KEEPS_EVENTS;
        ok = query_finish(&kept, error);
    }
    for (Kept kept = KEEPS_TOTALS; kept <= KEEPS_EVENTS; kept++)
        for (Index i = 0; ok && i < interner_count(&ids); i++)
            ok = outcomes[i].kept != kept || narrow_stored(narrowing, &outcomes[i], error);
    for (Index i = 0; ok && i < scope->layers.count; i++)
        has_layer[scope->groups.items[i]] |= outcomes[intern(&ids, KEY(scope->layers.items[i]))].is_selected;
    for (Index i = 0; ok && i < scope->layers.count; i++) {
        const Outcome *outcome = &outcomes[intern(&ids, KEY(scope->layers.items[i]))];
        bool ignores_nothing = outcome->is_selected && narrowing->filter->ignore && !narrowing->ignored_any;
        ok = (has_layer[scope->groups.items[i]] && !ignores_nothing) || fail_missed(narrowing->from, outcome, error);
    }
    interner_free(&ids);
    free(has_layer);
    free(outcomes);
    return ok;
}

bool session_narrow(Session *session, const Scope *scope, const Filter *filter, Error *error) {
    Narrowing narrowing = {.from = session, .filter = filter};
    bool ok = session_open_temporary(&narrowing.to, error);
    if (ok) {
        ok = session_begin(&narrowing.to, error) && model_load(schema_version(), &narrowing.model, error) &&
             (!scope->has_users_tables || copy_users_tables(&narrowing, error)) &&
             narrow_layers(&narrowing, scope, error);
        ok = session_finish(&narrowing.to, ok, error);
    }
    model_free(&narrowing.model);
    narrowing.to.path = session->path;
    narrowing.to.mode = SESSION_READ;
    narrowing.to.is_frozen = true;
    session_close(session);
    *session = narrowing.to;
    if (session->db)
        sqlite3_busy_handler(session->db, NULL, NULL); /* It pointed into the struct that was just moved. */
    return ok;
}

bool session_has_critical_path(Session *session, bool *has_one, Error *error) {
    int64_t exists = 0;
    bool ok = session_integer(session, "SELECT EXISTS (SELECT 1 FROM path_totals)", NO_CELLS, &exists, error);
    *has_one = exists == 1;
    return ok;
}
