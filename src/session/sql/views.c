#include "session/sql/views.h"

#include <xxhash.h>

#include "session/sql/query.h"
#include "session/sql/view_source.h"
#include "session/upkeep/make_way.h"
#include "session/upkeep/triggers.h"

static int64_t hash_of_definition(Text sql) {
    text_take(&sql, "CREATE ");
    return (int64_t)(XXH3_64bits(sql.bytes, sql.length) >> 1);
}

static int64_t fingerprint(const ViewDefinitions *views) {
    uint64_t hash = 0;
    for (Index i = 0; i < views->count; i++)
        hash = XXH3_64bits_withSeed(views->items[i].sql, strlen(views->items[i].sql), hash);
    return (int64_t)(hash >> 1);
}

bool views_are_current(Session *session, bool *are_current, Error *error) {
    const ViewDefinitions *views = view_definitions();
    int64_t matches = 0;
    bool ok = session_integer(session,
                              "SELECT count(*) FROM _session WHERE views_hash = ?1 AND NOT EXISTS ("
                              " SELECT name FROM _views EXCEPT SELECT name FROM sqlite_master WHERE type = 'view')",
                              CELLS(cell_integer(fingerprint(views))), &matches, error);
    *are_current = matches > 0;
    return ok;
}

/* One that a user has rewritten is theirs. */
static bool find_own_views(Session *session, Interner *own, Error *error) {
    Query view = query_start(
        session,
        "SELECT stored.name, stored.sql, own.definition_hash FROM sqlite_master stored JOIN _views own ON own.name = stored.name"
        " WHERE stored.type = 'view'",
        NO_CELLS);
    while (query_next(&view))
        if (query_integer(&view, 2) == NO_NUMBER || query_integer(&view, 2) == hash_of_definition(query_text(&view, 1)))
            intern(own, query_text(&view, 0));
    return query_finish(&view, error);
}

/* Ours go last: a user's view follows a renaming only while all that it selects from is there. */
static bool clear_names(Session *session, const ViewDefinitions *views, Table *triggers, Error *error) {
    Interner own = {0};
    bool ok = find_own_views(session, &own, error);
    for (Index i = 0; ok && session->version && i < views->count; i++) /* A new file has nothing in the way. */
        ok = interner_find(&own, text_of(views->items[i].name)) != NO_INDEX ||
             make_way_for_object(session, views->items[i].name, error);
    ok = ok && triggers_save(session, NULL, triggers, error);
    for (Index i = 0; ok && i < interner_count(&own); i++)
        ok = session_runf(session, error, "DROP VIEW \"%.*w\"", QUOTED(interner_key(&own, i)));
    interner_free(&own);
    return ok && session_run(session, "DELETE FROM _views", error);
}

bool views_create(Session *session, Error *error) {
    const ViewDefinitions *views = view_definitions();
    Table triggers = {0};
    bool ok = clear_names(session, views, &triggers, error);
    for (Index i = 0; ok && i < views->count; i++)
        ok = session_runf(session, error, "CREATE %s; INSERT INTO _views (name, definition_hash) VALUES (%Q, %lld)",
                          views->items[i].sql, views->items[i].name,
                          (long long)hash_of_definition(text_of(views->items[i].sql)));
    ok = ok &&
         session_execute(session, "UPDATE _session SET views_hash = ?1, views_release = '" TSDB_VERSION "'",
                         CELLS(cell_integer(fingerprint(views))), error) &&
         triggers_restore(session, &triggers, error);
    table_free(&triggers);
    return ok;
}

bool views_refresh(Session *session, Error *error) {
    bool are_current;
    Buffer release = {0};
    bool ok = views_are_current(session, &are_current, error) &&
              session_text(session, "SELECT views_release FROM _session", NO_CELLS, &release, error);
    bool are_later = text_compare_naturally(buffer_text(&release), TEXT(TSDB_VERSION)) > 0;
    buffer_free(&release);
    if (!ok || are_current || are_later)
        return ok;
    buffer_printf(&session->news, "the views of %s were brought up to date\n", session->path);
    return views_create(session, error);
}
