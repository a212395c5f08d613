#include "session/connection.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/process.h"
#include "session/file.h"
#include "session/sql/model.h"
#include "session/sql/query.h"

enum { STEPS_BETWEEN_CHECKS = 20000 };

static int should_stop(void *unused) {
    (void)unused;
    return interrupted();
}

static bool fail_foreign(const Session *session, Error *error) {
    return fail(error, "%s is not a tsdb session, and was left as it is", session->path);
}

static bool fail_locked(const Session *session, Error *error) {
    return fail(error,
                "%s is still locked by another program after %d s; close it there"
                " (a sqlite3 shell inside a transaction?) and try again, or set TSDB_WAIT to wait longer",
                session->path, session->waiting.seconds);
}

bool session_fail(Session *session, Error *error) {
    int code = sqlite3_errcode(session->db) & 0xff, cause = sqlite3_system_errno(session->db);
    Text message = text_of(sqlite3_errmsg(session->db));
    if (interrupted())
        return fail_interrupted(error);
    if (code == SQLITE_NOTADB)
        return fail_foreign(session, error);
    if (code == SQLITE_BUSY)
        return fail_locked(session, error);
    if (sqlite3_extended_errcode(session->db) == SQLITE_READONLY_ROLLBACK)
        return fail(error,
                    "%s has a change that was cut short, which cannot be rolled back while it is read-only;"
                    " copy it and its -journal file to a folder that you can write",
                    session->path);
    if ((code == SQLITE_CANTOPEN || code == SQLITE_READONLY) && !check_writable(session->path, error))
        return false;
    bool has_cause = (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause;
    session->ran_out_of_room |=
        code == SQLITE_FULL || (has_cause && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG));
    if (has_cause)
        return fail(error, "%s: %s (%s)", session->path, message.bytes, strerror(cause));
    bool is_dropped = text_starts(message, "no such table") && session->mode != SESSION_REPAIR;
    return fail(error, "%s: %s%s", session->path, message.bytes,
                is_dropped ? "; `tsdb check --repair` restores what was dropped" : "");
}

void install_handlers(Session *session) {
    sqlite3_busy_handler(session->db, keep_waiting, &session->waiting);
    sqlite3_progress_handler(session->db, STEPS_BETWEEN_CHECKS, should_stop, NULL);
}

bool connect_to(Session *session, const char *file, int flags, Error *error) {
    if (sqlite3_open_v2(file, &session->db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return session_fail(session, error);
    install_handlers(session);
    return true;
}

void disconnect(Session *session) {
    prepared_free(&session->prepared);
    sqlite3_close(session->db);
    session->db = NULL;
}

/* 0 for what is no session. Version 1 had no table _session. */
static bool read_unmarked_version(Session *session, int64_t *version, Error *error) {
    if (!session_integer(session,
                         "SELECT (SELECT count(*) FROM pragma_table_info('layers') WHERE name = 'content_hash')"
                         " * (SELECT count(*) FROM sqlite_master WHERE name = '_views')"
                         " * (SELECT 1 + count(*) FROM pragma_table_info('_session') WHERE name = 'format_version')",
                         NO_CELLS, version, error))
        return false;
    return *version < 2 ||
           session_integer(session, "SELECT max(format_version) FROM _session", NO_CELLS, version, error);
}

bool read_version(Session *session, Error *error) {
    Query query = query_start(session,
                              "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                              "FROM pragma_application_id, pragma_user_version",
                              NO_CELLS);
    query_next(&query);
    int64_t application = query_integer(&query, 0), version = query_integer(&query, 1);
    bool is_blank = !application && !version && !query_integer(&query, 2);
    session->is_unmarked = !application && !is_blank;
    if (!query_finish(&query, error) || (session->is_unmarked && !read_unmarked_version(session, &version, error)))
        return false;
    if (!is_blank && (version < 1 || (application && application != APPLICATION_ID)))
        return fail_foreign(session, error);
    if (version > schema_version())
        return fail(error,
                    "%s is from a newer tsdb (format version %d; this one reads up to %d), and was left as it is",
                    session->path, (int)version, schema_version());
    if (session->is_unmarked && session->mode != SESSION_REPAIR)
        return fail(error,
                    "%s looks like a session that was restored from a dump, which loses its format version;"
                    " `tsdb check --repair` mends it",
                    session->path);
    if (is_blank && session->mode != SESSION_CREATE)
        return fail(error, "%s is empty, not a session; `tsdb import CAPTURE` makes it one", session->path);
    session->version = (int)version;
    return true;
}

/* It is most likely another program's database, so it is looked at through a connection that cannot write. */
static bool check_unmarked(Session *session, const char *file, Error *error) {
    bool ok = connect_to(session, file, SQLITE_OPEN_READONLY, error) && read_version(session, error);
    ok = ok ? session->is_unmarked || fail_foreign(session, error) : false;
    if (!ok && (sqlite3_errcode(session->db) & 0xff) == SQLITE_READONLY)
        fail_foreign(session, error);
    disconnect(session);
    return ok;
}

bool connect_file(Session *session, Error *error) {
    struct stat status;
    bool exists = stat(session->path, &status) == 0;
    if (!exists && (session->mode != SESSION_CREATE || errno != ENOENT))
        return errno == ENOENT
                   ? fail(error, "there is no session at %s; `tsdb import CAPTURE` makes one", session->path)
                   : fail(error, "cannot open %s: %s", session->path, strerror(errno));
    Header header = read_header(session->path);
    if (exists && (!S_ISREG(status.st_mode) || status.st_size == 1 || header == HEADER_OTHER_DATABASE))
        return fail_foreign(session, error); /* SQLite takes a file of one byte for an empty one. */
    session->created = !exists;
    Buffer file = {0}; /* A leading "./" keeps SQLite from reading a meaning into "file:" or ":memory:". */
    buffer_printf(&file, "%s%s", session->path[0] == '/' ? "" : "./", session->path);
    /* Even readers open for writing where they can, to roll back what a killed import left. */
    int flags = SQLITE_OPEN_READWRITE | (session->mode == SESSION_CREATE ? SQLITE_OPEN_CREATE : 0);
    bool ok = (header != HEADER_UNMARKED || check_unmarked(session, buffer_string(&file), error)) &&
              connect_to(session, buffer_string(&file), flags, error);
    buffer_free(&file);
    return ok;
}

bool connect_temporary(Session *session, Error *error) {
    return connect_to(session, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error) &&
           session_run(session, "PRAGMA cache_size = -65536", error);
}
