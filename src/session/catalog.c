#include "session/catalog.h"

#include "base/embedded.h"
#include "base/utf8.h"
#include "session/query.h"

#define LAYER_PREFIX "layer:"
#define OWN_ROWS "layer_id = ?1"

bool next_layer_table(Text *position, Buffer *name, const char **filter) {
    if (!position->bytes)
        *position = text_of(embedded_text("schema/tables.sql"));
    do {
        *position = text_from(*position, text_find(*position, "\nCREATE TABLE "));
        if (!text_take(position, "\nCREATE TABLE "))
            return false;
        name->length = 0;
        buffer_add(name, text_take_word(position));
    } while (text_is(buffer_text(name), "layers") || text_starts(buffer_text(name), "_"));
    *filter = OWN_ROWS;
    if (text_is(buffer_text(name), "op_kernel_map"))
        *filter = "op_id IN (SELECT id FROM ops WHERE " OWN_ROWS ")";
    else if (text_is(buffer_text(name), "intervals"))
        *filter = "id BETWEEN (SELECT min(first_interval_id) FROM interval_ranges WHERE " OWN_ROWS ")"
                  " AND (SELECT max(last_interval_id) FROM interval_ranges WHERE " OWN_ROWS ")";
    return true;
}

bool catalog_remove(Session *session, int64_t id, Error *error) {
    Buffer table = {0}, sql = {0};
    const char *filter;
    bool ok = true;
    /* First the tables whose filters look at another. */
    for (int is_last_pass = 0; is_last_pass <= 1; is_last_pass++)
        for (Text position = NO_TEXT; ok && next_layer_table(&position, &table, &filter); sql.length = 0) {
            buffer_printf(&sql, "DELETE FROM %s WHERE %s", buffer_string(&table), filter);
            if ((strcmp(filter, OWN_ROWS) == 0) == is_last_pass)
                ok = session_execute(session, buffer_string(&sql), CELLS(cell_integer(id)), error);
        }
    buffer_free(&table);
    buffer_free(&sql);
    return ok && session_execute(session, "DELETE FROM layers WHERE id = ?1", CELLS(cell_integer(id)), error);
}

static bool id_of(Session *session, Text name, int64_t *id, Error *error) {
    return session_integer(session, "SELECT id FROM layers WHERE name = ?1", CELLS(cell_text(name)), id, error);
}

static bool find_same_import(Session *session, const Placement *placement, Placed *placed, Error *error) {
    Query same = query_start(
        session,
        "SELECT id, repeat, name FROM layers WHERE content_hash = ?1 AND format = ?2 AND import_options = ?3 AND name = coalesce(?4, name)",
        CELLS(cell_text(placement->content_hash), cell_text(placement->format), cell_text(placement->options),
              cell_text(placement->name_is_fixed ? placement->name : NO_TEXT)));
    placed->already_there = query_next(&same);
    placed->id = query_integer(&same, 0);
    placed->repeat = query_integer(&same, 1);
    buffer_add(&placed->name, query_text(&same, 2));
    return query_finish(&same, error);
}

static bool choose_name(Session *session, const Placement *placement, Placed *placed, Error *error) {
    buffer_add(&placed->name, placement->name);
    for (int suffix = 2;; suffix++) {
        int64_t holder;
        if (!id_of(session, buffer_text(&placed->name), &holder, error))
            return false;
        if (holder == NO_NUMBER)
            return true;
        if (placement->replace) {
            placed->replaced = true;
            return catalog_remove(session, holder, error);
        }
        if (placement->name_is_fixed)
            return fail(error, "there is already a layer named %s; --replace replaces it",
                        buffer_string(&placed->name));
        placed->name.length = placement->name.length;
        buffer_printf(&placed->name, "-%d", suffix);
    }
}

static bool choose_repeat(Session *session, const Placement *placement, Placed *placed, Error *error) {
    placed->repeat = placement->repeat;
    if (placed->repeat != NO_NUMBER || !placement->run.bytes)
        return true;
    /* A repeat of the same recording that lacks this export, or its former one, or the first with no such layer yet. */
    return session_integer(
        session,
        "WITH peers AS (SELECT repeat, recording, table_names FROM layers WHERE run = ?1 AND format = ?2 AND rank IS ?3) "
        "SELECT coalesce("
        "  (SELECT min(repeat) FROM peers WHERE recording = ?4 AND repeat NOT IN (SELECT repeat FROM peers WHERE table_names IS ?5)),"
        "  (SELECT ?6 WHERE ?6 > 0 AND ?6 NOT IN (SELECT repeat FROM peers)),"
        "  (SELECT min(next) FROM (SELECT 1 AS next UNION SELECT repeat + 1 FROM peers) WHERE next NOT IN (SELECT repeat FROM peers)))",
        CELLS(cell_text(placement->run), cell_text(placement->format), cell_integer(placement->rank),
              cell_text(placement->recording), cell_text(placement->table_names),
              cell_integer(placement->former_repeat)),
        &placed->repeat, error);
}

bool catalog_place(Session *session, const Placement *placement, Placed *placed, Error *error) {
    if (!find_same_import(session, placement, placed, error))
        return false;
    return placed->already_there ||
           (choose_name(session, placement, placed, error) && choose_repeat(session, placement, placed, error));
}

static bool fail_unknown(Session *session, const char *wanted, const char *name, Error *error) {
    Buffer known = {0};
    if (session_text(
            session,
            "SELECT coalesce((SELECT 'runs:' || group_concat(DISTINCT ' ' || run) || '; ' FROM layers), '')"
            " || coalesce((SELECT 'layers: ' || group_concat(name, ', ') FROM (SELECT name FROM layers ORDER BY id)), 'the session has no layers')",
            NO_CELLS, &known, error))
        error_set(error, ERROR_FAILED, 0, "there is no %s named %s (%s)", wanted, name, buffer_string(&known));
    buffer_free(&known);
    return false;
}

static bool look_up_layer(Session *session, const char *name, int64_t *id, Error *error) {
    Text bare = text_of(name);
    text_take(&bare, LAYER_PREFIX);
    return id_of(session, bare, id, error) && (*id != NO_NUMBER || id_of(session, text_of(name), id, error));
}

bool catalog_find_layer(Session *session, const char *name, int64_t *id, Error *error) {
    return look_up_layer(session, name, id, error) && (*id != NO_NUMBER || fail_unknown(session, "layer", name, error));
}

bool catalog_find_layers(Session *session, const char *name, LayerIds *ids, Error *error) {
    Index before = ids->count;
    Query run = query_start(session, "SELECT id FROM layers WHERE run = ?1 ORDER BY repeat, rank, id",
                            CELLS(cell_string(name)));
    while (query_next(&run))
        PUSH(*ids, query_integer(&run, 0));
    if (!query_finish(&run, error))
        return false;
    if (ids->count > before)
        return true;
    int64_t id;
    if (!look_up_layer(session, name, &id, error))
        return false;
    if (id == NO_NUMBER)
        return fail_unknown(session, "layer or run", name, error);
    PUSH(*ids, id);
    return true;
}

bool catalog_rename(Session *session, int64_t id, const char *name, Error *error) {
    int64_t holder;
    if (!id_of(session, text_of(name), &holder, error))
        return false;
    if (holder != NO_NUMBER && holder != id)
        return fail(error, "there is already a layer named %s", name);
    return session_execute(session, "UPDATE layers SET name = ?2 WHERE id = ?1",
                           CELLS(cell_integer(id), cell_string(name)), error);
}

bool catalog_check_name(const char *name, Error *error) {
    if (!*name || !utf8_is_valid(text_of(name)))
        return fail_usage(error, "a name must be UTF-8 text, and not empty");
    if (text_starts(text_of(name), LAYER_PREFIX))
        return fail_usage(error, "a name cannot start with \"" LAYER_PREFIX "\", which picks a layer over a run");
    return true;
}
