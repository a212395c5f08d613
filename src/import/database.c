#include "import/database.h"

#include "base/files.h"
#include "import/plain_file.h"

bool is_database(Input *input) {
    Text magic = TEXT("SQLite format 3\0");
    return text_equals(text_before(input_peek(input, magic.length), magic.length), magic);
}

/* "immutable" keeps SQLite from locking, recovering or making any file beside it. */
static bool connect(Database *database, const char *path, Error *error) {
    Buffer resolved = {0}, uri = {0};
    add_resolved_path(&resolved, path);
    buffer_add_string(&uri, "file:");
    for (size_t i = 0; i < resolved.length; i++)
        buffer_printf(&uri, "%%%02x", (unsigned char)resolved.bytes[i]);
    buffer_add_string(&uri, "?immutable=1");
    bool ok = sqlite3_open_v2(buffer_string(&uri), &database->db,
                              SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK;
    static const int switched_off[] = {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                                       SQLITE_DBCONFIG_TRUSTED_SCHEMA};
    for (size_t i = 0; ok && i < COUNT_OF(switched_off); i++)
        ok = sqlite3_db_config(database->db, switched_off[i], 0, (int *)NULL) == SQLITE_OK;
    ok = ok && sqlite3_exec(database->db, "SELECT count(*) FROM sqlite_master", NULL, NULL, NULL) == SQLITE_OK;
    buffer_free(&resolved);
    buffer_free(&uri);
    return ok || fail(error, "the database cannot be read: %s", sqlite3_errmsg(database->db));
}

bool database_open(Database *database, const char *path, Input *input, Error *error) {
    *database = (Database){0};
    if (!is_database(input))
        return fail_as(error, ERROR_NOT_CAPTURE, 0, "this is not a SQLite database");
    PlainFile file = {0};
    bool ok = plain_file_of(&file, path, input, error) && connect(database, file.path.bytes, error);
    plain_file_release(&file);
    return ok;
}

void database_close(Database *database) {
    sqlite3_close(database->db);
}
