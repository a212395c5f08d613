#include "import/database.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

enum { BLOCK_BYTES = 128 << 10 };

bool is_database(Input *input) {
    Text magic = TEXT("SQLite format 3\0");
    return text_equals(text_before(input_peek(input, magic.length), magic.length), magic);
}

static bool is_plain_file(const char *path, const Input *input) {
    struct stat status;
    return strcmp(path, "-") != 0 && !source_is_compressed(input->source) && stat(path, &status) == 0 &&
           S_ISREG(status.st_mode);
}

/* `copy` may be NULL. */
static bool drain(Input *input, FILE *copy) {
    bool ok = true;
    for (Text block; ok && (block = input_peek(input, BLOCK_BYTES)).length; input_skip(input, block.length))
        ok = !copy || fwrite(block.bytes, 1, block.length, copy) == block.length;
    return ok;
}

static bool make_copy(Input *input, Buffer *path, Error *error) {
    const char *folder = getenv("TMPDIR");
    buffer_printf(path, "%s/tsdb-XXXXXX", folder && *folder ? folder : "/tmp");
    int file = mkstemp(path->bytes);
    FILE *copy = file < 0 ? NULL : fdopen(file, "wb");
    bool ok = copy && drain(input, copy);
    int cause = errno;
    if (copy && fclose(copy) != 0 && ok) {
        ok = false;
        cause = errno;
    }
    return ok || fail(error, "cannot unpack the database to %s: %s; TMPDIR picks another folder", path->bytes,
                      strerror(cause));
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
    if (is_plain_file(path, input))
        return drain(input, NULL) && connect(database, path, error);
    Buffer copy = {0};
    bool ok = make_copy(input, &copy, error) && connect(database, copy.bytes, error);
    unlink(copy.bytes);
    buffer_free(&copy);
    return ok;
}

void database_close(Database *database) {
    sqlite3_close(database->db);
}
