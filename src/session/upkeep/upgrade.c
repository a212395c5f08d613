#include "session/upkeep/upgrade.h"

#include <stdlib.h>

#include "base/embedded.h"
#include "session/catalog.h"
#include "session/file.h"
#include "session/sql/query.h"
#include "session/sql/views.h"
#include "session/upkeep/make_way.h"
#include "session/upkeep/rederive.h"
#include "session/upkeep/scrub.h"
#include "session/writing/ids.h"

#define GAINS_MARK "-- Adds: "

static void add_upgrade_gains(Buffer *out, int version) {
    for (int step = version + 1; step <= schema_version(); step++) {
        Text sql = text_of(migration_to(step));
        sql = text_from(sql, text_find(sql, GAINS_MARK) + strlen(GAINS_MARK));
        buffer_add_string(out, step > version + 1 ? "; " : "");
        buffer_add(out, text_take_until(&sql, '\n'));
    }
}

static bool has_index(const ModelTable *table, const char *name) {
    for (Index i = 0; table && i < table->indexes.count; i++)
        if (strcmp(table->indexes.items[i].name, name) == 0)
            return true;
    return false;
}

/* `old` is the same table before the migration, or NULL if it is new. */
static bool make_way_for_table(Session *session, const ModelTable *table, const ModelTable *old, Error *error) {
    bool ok = old || make_way_for_object(session, table->name, error);
    for (Index i = 0; ok && i < table->indexes.count; i++)
        ok = has_index(old, table->indexes.items[i].name) ||
             make_way_for_object(session, table->indexes.items[i].name, error);
    for (Index i = 0; ok && old && i < table->columns.count; i++)
        ok = model_column(old, table->columns.items[i].name) ||
             make_way_for_column(session, table->name, table->columns.items[i].name, error);
    return ok;
}

bool mark_version(Session *session, Error *error) {
    return session_runf(session, error,
                        "PRAGMA application_id = %d; PRAGMA user_version = %d;"
                        "INSERT INTO _session (id, format_version) VALUES (1, %d)"
                        " ON CONFLICT (id) DO UPDATE SET format_version = excluded.format_version",
                        APPLICATION_ID, schema_version(), schema_version());
}

static bool migrate(Session *session, int version, Error *error) {
    buffer_printf(&session->news, "upgraded %s from format version %d to %d, which adds ", session->path, version,
                  schema_version());
    add_upgrade_gains(&session->news, version);
    buffer_add_byte(&session->news, '\n');
    Model old = {0}, model = {0};
    bool ok = model_load(version, &old, error) && model_load(schema_version(), &model, error);
    for (Index i = 0; ok && i < model.count; i++)
        ok = make_way_for_table(session, &model.items[i], model_table(&old, model.items[i].name), error);
    for (int step = version + 1; ok && step <= schema_version(); step++)
        ok = session_run(session, migration_to(step), error);
    ok = ok && ids_reserve_all_in_use(session, &model, error);
    model_free(&old);
    model_free(&model);
    return ok;
}

static bool scrub_layers(Session *session, Error *error) {
    LayerIds layers = {0};
    int64_t changes = sqlite3_total_changes64(session->db);
    bool ok = catalog_find_all(session, &layers, error);
    for (Index i = 0; ok && i < layers.count; i++)
        ok = scrub_layer(session, layers.items[i], error);
    session->held_secrets = sqlite3_total_changes64(session->db) > changes;
    if (session->held_secrets)
        buffer_printf(&session->news, "removed credentials or command arguments from the layers of %s\n",
                      session->path);
    free(layers.items);
    return ok;
}

bool upgrade_session(Session *session, int version, Error *error) {
    if (version == schema_version())
        return views_refresh(session, error);
    bool ok =
        version ? migrate(session, version, error) : session_run(session, embedded_text("schema/tables.sql"), error);
    return ok && mark_version(session, error) && views_create(session, error) &&
           (!version || version >= FIRST_VERSION_WITHOUT_SECRETS || scrub_layers(session, error)) &&
           derive_older_layers(session, error);
}
