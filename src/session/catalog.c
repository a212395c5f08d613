#include "session/catalog.h"

#include "base/files.h"
#include "base/utf8.h"
#include "session/sql/query.h"

#define LAYER_PREFIX "layer:"
#define RUN_PREFIX "run:"

void drop_repeated_layers(LayerIds *layers) {
    Interner seen = {0};
    for (Index i = 0; i < layers->count; i++)
        if (interner_find(&seen, KEY(layers->items[i])) == NO_INDEX)
            layers->items[intern(&seen, KEY(layers->items[i]))] = layers->items[i];
    layers->count = interner_count(&seen);
    interner_free(&seen);
}

bool catalog_id_of(Session *session, Text name, int64_t *id, Error *error) {
    return session_integer(session, "SELECT id FROM layers WHERE name = ?1", CELLS(cell_text(name)), id, error);
}

bool catalog_name_of(Session *session, int64_t id, Buffer *name, Error *error) {
    return session_text(session, "SELECT name FROM layers WHERE id = ?1", CELLS(cell_integer(id)), name, error);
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
    return catalog_id_of(session, bare, id, error) &&
           (*id != NO_NUMBER || catalog_id_of(session, text_of(name), id, error));
}

bool catalog_find_layer(Session *session, const char *name, int64_t *id, Error *error) {
    return look_up_layer(session, name, id, error) && (*id != NO_NUMBER || fail_unknown(session, "layer", name, error));
}

bool catalog_repeat_of(Session *session, int64_t id, Buffer *repeat, Error *error) {
    return session_text(session, "SELECT repeat || ' ' || run FROM layers WHERE id = ?1", CELLS(cell_integer(id)),
                        repeat, error);
}

bool catalog_run_of(Session *session, int64_t id, Buffer *run, Error *error) {
    Query layer = query_start(session, "SELECT run FROM layers WHERE id = ?1", CELLS(cell_integer(id)));
    if (query_next(&layer))
        buffer_add(run, query_text(&layer, 0));
    return query_finish(&layer, error);
}

static bool add_run(Session *session, const char *run, LayerIds *ids, Error *error) {
    Query layers =
        query_start(session, "SELECT id FROM layers WHERE run = ?1 ORDER BY repeat, rank, id", CELLS(cell_string(run)));
    while (query_next(&layers))
        PUSH(*ids, query_integer(&layers, 0));
    return query_finish(&layers, error);
}

/* A layer that is really called "run:NAME" comes first. */
static bool add_layer_or_marked_run(Session *session, const char *name, LayerIds *ids, const char **run, Error *error) {
    int64_t id;
    if (!look_up_layer(session, name, &id, error))
        return false;
    *run = id == NO_NUMBER && text_starts(text_of(name), RUN_PREFIX) ? name + strlen(RUN_PREFIX) : NULL;
    if (id != NO_NUMBER)
        PUSH(*ids, id);
    return !*run || add_run(session, *run, ids, error);
}

bool catalog_find_layers(Session *session, const char *name, LayerIds *ids, Error *error) {
    Index before = ids->count;
    const char *run;
    return add_run(session, name, ids, error) &&
           (ids->count > before || add_layer_or_marked_run(session, name, ids, &run, error)) &&
           (ids->count > before || fail_unknown(session, "layer or run", name, error));
}

bool catalog_find_all(Session *session, LayerIds *ids, Error *error) {
    Query all = query_start(session, "SELECT id FROM layers ORDER BY id", NO_CELLS);
    while (query_next(&all))
        PUSH(*ids, query_integer(&all, 0));
    return query_finish(&all, error);
}

bool catalog_tag(Session *session, int64_t id, Text pair, Error *error) {
    Cell key = cell_text(text_take_until(&pair, '='));
    Cells tag = CELLS(cell_integer(id), key, cell_text(pair));
    return session_execute(session, "UPDATE tags SET value = coalesce(?3, '') WHERE layer_id = ?1 AND key = ?2", tag,
                           error) &&
           (sqlite3_changes(session->db) ||
            session_execute(session, "INSERT INTO tags (layer_id, key, value) VALUES (?1, ?2, coalesce(?3, ''))", tag,
                            error));
}

#define TAGS "(SELECT group_concat(t.key || '=' || t.value, ' ') FROM tags t WHERE t.layer_id = layers.id) AS tags"

#define NOTES "(SELECT count(*) FROM import_notes WHERE layer_id = layers.id) AS notes"

bool catalog_describe(Session *session, bool for_people, Table *layers, Error *error) {
    const char *sql =
        for_people
            ? "SELECT name, format, run, repeat, rank, (SELECT 1e9 * seconds FROM layer_lengths WHERE layer_id = layers.id) AS length_ns, " NOTES
              ", " TAGS ", iif(is_summary, 'summary', NULL) AS kept, source FROM layers ORDER BY id"
            : "SELECT id, name, run, repeat, rank, format, source, target_pid, start_ns, end_ns, imported_at, " NOTES
              ", " TAGS ", is_summary FROM layers ORDER BY id";
    return session_table(session, sql, NO_CELLS, layers, error);
}

bool catalog_names(Session *session, const char *run_prefix, Table *names, Error *error) {
    return session_table(session,
                         "SELECT name FROM (SELECT name FROM layers UNION SELECT ?1 || run FROM layers)"
                         " WHERE name NOT GLOB char(42, 91, 1, 45, 31, 127, 45, 159, 93, 42)", /* No control codes. */
                         CELLS(cell_string(run_prefix)), names, error);
}

bool catalog_find_exactly(Session *session, const char *name, LayerIds *ids, const char **run, Error *error) {
    Index before = ids->count;
    if (!add_layer_or_marked_run(session, name, ids, run, error))
        return false;
    if (ids->count > before)
        return true;
    if (*run)
        return fail_unknown(session, "run", *run, error);
    if (!add_run(session, name, ids, error))
        return false;
    return ids->count > before
               ? fail(error, "there is no layer named %s; " RUN_PREFIX "%s means the whole run of that name", name,
                      name)
               : fail_unknown(session, "layer", name, error);
}

bool catalog_rename_layer(Session *session, int64_t id, const char *name, Error *error) {
    int64_t holder;
    if (!catalog_id_of(session, text_of(name), &holder, error))
        return false;
    if (holder != NO_NUMBER && holder != id)
        return fail(error, "there is already a layer named %s", name);
    return session_execute(session, "UPDATE layers SET name = ?2 WHERE id = ?1",
                           CELLS(cell_integer(id), cell_string(name)), error);
}

bool catalog_rename_run(Session *session, const char *run, const char *name, Error *error) {
    Text bare = text_of(name);
    text_take(&bare, RUN_PREFIX);
    Cells names = CELLS(cell_string(run), cell_text(bare));
    int64_t taken;
    return catalog_check_name(bare.bytes, error) &&
           session_integer(session, "SELECT count(*) FROM layers WHERE run = ?2 AND run <> ?1", names, &taken, error) &&
           (!taken || fail(error, "there is already a run named %s", bare.bytes)) &&
           session_execute(session, "UPDATE layers SET run = ?2 WHERE run = ?1", names, error);
}

bool catalog_check_name(const char *name, Error *error) {
    if (!*name || !utf8_is_valid(text_of(name)))
        return fail_usage(error, "a name must be UTF-8 text, and not empty");
    if (text_starts(text_of(name), LAYER_PREFIX))
        return fail_usage(error, "a name cannot start with \"" LAYER_PREFIX "\", which picks a layer over a run");
    return true;
}

bool catalog_find_layer_or_run(Session *session, const char *name, LayerIds *ids, Error *error) {
    int64_t id;
    if (!catalog_id_of(session, text_of(name), &id, error))
        return false;
    if (id == NO_NUMBER)
        return catalog_find_layers(session, name, ids, error);
    PUSH(*ids, id);
    return true;
}

/* `id` is NO_NUMBER for every layer. */
static bool check_not_source(Session *session, const char *path, int64_t id, Error *error) {
    Query source = query_start(
        session, "SELECT coalesce(source_path, source), name FROM layers WHERE source <> '-' AND id = coalesce(?1, id)",
        CELLS(cell_integer(id)));
    bool ok = true;
    while (ok && query_next(&source))
        if (is_same_file(path, query_text(&source, 0).bytes))
            ok = fail(error, "%s is the capture that the layer %s came from, and -o never overwrites an input", path,
                      query_text(&source, 1).bytes);
    return query_finish(&source, error) && ok;
}

bool catalog_check_output(Session *session, const char *path, const char *only, Error *error) {
    if (file_size(path) <= 0)
        return true;
    LayerIds ids = {0};
    bool ok = only ? catalog_find_layer_or_run(session, only, &ids, error)
                   : check_not_source(session, path, NO_NUMBER, error);
    for (Index i = 0; ok && i < ids.count; i++)
        ok = check_not_source(session, path, ids.items[i], error);
    free(ids.items);
    return ok;
}

bool catalog_has_ranks(Session *session, Text run, bool *has_several, Error *error) {
    int64_t answer = 0;
    bool ok = session_integer(session, "SELECT min(rank) < max(rank) FROM layers WHERE run = ?1", CELLS(cell_text(run)),
                              &answer, error);
    *has_several = answer == 1;
    return ok;
}

bool catalog_build_ids(Session *session, int64_t id, Interner *build_ids, Error *error) {
    Query build = query_start(
        session, "SELECT build.value FROM layers, json_each(metadata, '$.build_ids') build WHERE layers.id = ?1",
        CELLS(cell_integer(id)));
    while (query_next(&build))
        intern(build_ids, query_text(&build, 0));
    return query_finish(&build, error);
}
