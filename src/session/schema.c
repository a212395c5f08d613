#include "session/schema.h"

#include "base/embedded.h"
#include "session/query.h"

int schema_version(void) {
    int count = 0;
    for (const EmbeddedFile *file = NULL; (file = embedded_next("migrations/", file));)
        count++;
    return count;
}

/* In a view, {name} stands for schema/fragments/name.sql, less the comment that is its first line,
 * and {2} for the third field of a packed row. docs/architecture.md says why rows are packed. */
static void add_with_fragments(Buffer *sql, Text rest) {
    Buffer path = {0};
    for (buffer_add(sql, text_take_until(&rest, '{')); rest.length; buffer_add(sql, text_take_until(&rest, '{'))) {
        Text name = text_take_until(&rest, '}');
        if (is_digit(name.bytes[0])) {
            buffer_printf(sql, "json_extract(packed.value, '$[%.*s]')", (int)name.length, name.bytes);
            continue;
        }
        path.length = 0;
        buffer_printf(&path, "schema/fragments/%.*s.sql", (int)name.length, name.bytes);
        Text fragment = text_trim(text_of(embedded_text(buffer_string(&path))));
        text_take_until(&fragment, '\n');
        buffer_add(sql, fragment);
    }
    buffer_free(&path);
}

static bool create_views(Session *session, Error *error) {
    Buffer sql = {0};
    buffer_add_string(&sql, "CREATE TEMP TABLE users_views AS SELECT name FROM sqlite_master WHERE type = 'view';\n");
    for (const EmbeddedFile *file = NULL; (file = embedded_next("schema/views/", file));)
        add_with_fragments(&sql, text_of(file->text));
    buffer_add_string(
        &sql, "INSERT INTO _views SELECT name FROM sqlite_master WHERE type = 'view' AND name NOT IN users_views;"
              "DROP TABLE users_views;");
    bool ok = session_run(session, buffer_string(&sql), error);
    buffer_free(&sql);
    return ok;
}

static bool drop_views(Session *session, Error *error) {
    Buffer sql = {0};
    bool ok = session_text(session, "SELECT group_concat(printf('DROP VIEW IF EXISTS \"%w\";', name), '') FROM _views",
                           NO_CELLS, &sql, error);
    buffer_add_string(&sql, "DELETE FROM _views");
    ok = ok && session_run(session, buffer_string(&sql), error);
    buffer_free(&sql);
    return ok;
}

static bool finish_schema(Session *session, int version, Error *error) {
    Buffer sql = {0};
    buffer_printf(&sql, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, version);
    bool ok = create_views(session, error) && session_run(session, buffer_string(&sql), error);
    buffer_free(&sql);
    return ok;
}

bool schema_migrate(Session *session, const char *const *steps, int version, int count, Error *error) {
    /* Otherwise a user's view that selects from one of ours, dropped for now, would make ALTER TABLE fail. */
    bool ok =
        session_run(session, "PRAGMA legacy_alter_table = ON", error) && (version == 0 || drop_views(session, error));
    for (int step = version; ok && step < count; step++)
        ok = session_run(session, steps[step], error);
    return ok && finish_schema(session, count, error);
}

bool schema_bring_up_to_date(Session *session, int version, Error *error) {
    if (version == schema_version())
        return true;
    if (version == 0)
        return session_run(session, embedded_text("schema/tables.sql"), error) &&
               finish_schema(session, schema_version(), error);
    VECTOR(const char *) steps = {0};
    for (const EmbeddedFile *file = NULL; (file = embedded_next("migrations/", file));)
        PUSH(steps, file->text);
    bool ok = steps.items && schema_migrate(session, steps.items, version, (int)steps.count, error);
    free(steps.items);
    return ok;
}
