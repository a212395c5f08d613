#include "session/session.h"

#include <assert.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "session/file.h"
#include "session/sql/model.h"
#include "session/sql/query.h"
#include "session/sql/views.h"
#include "session/upkeep/upgrade.h"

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

static bool connect(Session *session, const char *file, int flags, Error *error) {
    if (sqlite3_open_v2(file, &session->db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return session_fail(session, error);
    sqlite3_busy_handler(session->db, keep_waiting, &session->waiting);
    sqlite3_progress_handler(session->db, STEPS_BETWEEN_CHECKS, should_stop, NULL);
    return true;
}

static void disconnect(Session *session) {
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

static bool read_version(Session *session, Error *error) {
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
    bool ok = connect(session, file, SQLITE_OPEN_READONLY, error) && read_version(session, error);
    ok = ok ? session->is_unmarked || fail_foreign(session, error) : false;
    if (!ok && (sqlite3_errcode(session->db) & 0xff) == SQLITE_READONLY)
        fail_foreign(session, error);
    disconnect(session);
    return ok;
}

static bool connect_file(Session *session, Error *error) {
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
              connect(session, buffer_string(&file), flags, error);
    buffer_free(&file);
    return ok;
}

static bool hold_snapshot(Session *session, Error *error) {
    return session_run(session, "PRAGMA cache_size = -32768; BEGIN", error) && read_version(session, error);
}

/* With no name, SQLite keeps it in memory until it grows large, and then in a file that no one else can see. */
static bool connect_temporary(Session *session, Error *error) {
    return connect(session, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error) &&
           session_run(session, "PRAGMA cache_size = -65536", error);
}

static bool copy_pages(Session *from, Session *to, Error *error) {
    enum { PAGES_BETWEEN_CHECKS = 4096 };
    sqlite3_backup *backup = sqlite3_backup_init(to->db, "main", from->db, "main");
    while (backup && !interrupted() && sqlite3_backup_step(backup, PAGES_BETWEEN_CHECKS) == SQLITE_OK)
        continue;
    return (backup && sqlite3_backup_finish(backup) == SQLITE_OK && !interrupted()) || session_fail(to, error);
}

static bool read_upgraded_copy(Session *session, Error *error) {
    Session copy = {.path = session->path, .mode = SESSION_READ};
    bool ok = connect_temporary(&copy, error) && copy_pages(session, &copy, error);
    disconnect(session);
    session->db = copy.db;
    if (ok)
        sqlite3_busy_handler(session->db, NULL, NULL);
    ok = ok && session_run(session, "PRAGMA journal_mode = OFF; BEGIN", error) &&
         (session->version < schema_version() ? upgrade_session(session, session->version, error)
                                              : views_create(session, error));
    if (session->ran_out_of_room)
        error_set(
            error, ERROR_FAILED, 0,
            "%s is from another tsdb, and $TMPDIR has no room for an upgraded copy to read; `tsdb upgrade` needs none",
            session->path);
    Buffer news = {0};
    buffer_printf(&news,
                  "%s is from another version of tsdb, so an upgraded copy is read; `tsdb upgrade` spares the wait\n",
                  session->path);
    for (Text rest = buffer_text(&session->news); rest.length;) {
        Text line = text_take_until(&rest, '\n');
        if (text_starts(line, "your "))
            buffer_printf(&news, "in the copy, %.*s\n", (int)line.length, line.bytes);
    }
    buffer_free(&session->news);
    session->news = news;
    session->version = schema_version();
    return ok;
}

static bool open_for_reading(Session *session, Error *error) {
    bool is_current = session->mode == SESSION_READ_AS_IS;
    return hold_snapshot(session, error) &&
           (is_current || session->version < schema_version() || views_are_current(session, &is_current, error)) &&
           (is_current || read_upgraded_copy(session, error)) &&
           (session->is_frozen = session_run(session, "PRAGMA query_only = ON", error));
}

bool session_open(Session *session, const char *path, SessionMode mode, Error *error) {
    *session = (Session){.path = path, .mode = mode, .waiting = waiting_for(path)};
    return connect_file(session, error) &&
           (mode <= SESSION_READ_AS_IS ? open_for_reading : read_version)(session, error);
}

Session *session_beside(Session *first) {
    const char *file = sqlite3_db_filename(first->db, "main");
    if (first->beside || !file || !*file)
        return first->beside;
    Session *session = allocate(1, sizeof *session);
    *session = (Session){.path = first->path, .mode = SESSION_READ_AS_IS};
    Error ignored;
    if (connect(session, file, SQLITE_OPEN_READWRITE, &ignored) && open_for_reading(session, &ignored))
        return first->beside = session;
    disconnect(session);
    free(session);
    return NULL;
}

bool session_open_temporary(Session *session, Error *error) {
    *session = (Session){.path = "the temporary session", .mode = SESSION_CREATE};
    return connect_temporary(session, error);
}

/* A failed first import removes its file, perhaps while this session was waiting for it. */
static bool was_removed(const Session *session) {
    int moved = 0;
    sqlite3_file_control(session->db, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

static void remove_if_empty(const Session *session) {
    sqlite3_file *file = NULL;
    if (!session->created || sqlite3_file_control(session->db, "main", SQLITE_FCNTL_FILE_POINTER, &file) != SQLITE_OK ||
        !file->pMethods)
        return;
    /* Locks taken directly, since a transaction would need room on the disk. */
    const sqlite3_io_methods *io = file->pMethods;
    if (io->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_OK && io->xLock(file, SQLITE_LOCK_RESERVED) == SQLITE_OK &&
        !was_removed(session) && file_size(session->path) == 0)
        unlink(session->path);
    io->xUnlock(file, SQLITE_LOCK_NONE);
}

static void roll_back(Session *session) {
    sqlite3_progress_handler(session->db, 0, NULL, NULL);
    for (sqlite3_stmt *open = NULL; (open = sqlite3_next_stmt(session->db, open));)
        sqlite3_reset(open);
    sqlite3_exec(session->db, "ROLLBACK", NULL, NULL, NULL);
    /* After a failed write SQLite leaves the journal for the next reader to play back, so be that reader. */
    sqlite3_busy_handler(session->db, NULL, NULL);
    sqlite3_exec(session->db, "PRAGMA user_version", NULL, NULL, NULL);
    sqlite3_busy_handler(session->db, keep_waiting, &session->waiting);
    sqlite3_progress_handler(session->db, STEPS_BETWEEN_CHECKS, should_stop, NULL);
}

static void abandon(void *session) {
    roll_back(session);
    remove_if_empty(session);
}

/* Auto-vacuum makes a removal give its space back in the same transaction. The pragma takes effect when it is
 * prepared; running it would also commit an empty database, which nothing could tell from another program's. */
static bool choose_layout(Session *session, Error *error) {
    if (!session_run(session, session->is_for_summaries ? "PRAGMA page_size = 1024" : "PRAGMA page_size = 8192", error))
        return false;
    Query pragma = query_start(session, "PRAGMA auto_vacuum = FULL", NO_CELLS);
    return query_finish(&pragma, error);
}

static bool lock(Session *session, Error *error) {
    if (file_size(session->path) <= 0 && !choose_layout(session, error))
        return false;
    /* Exclusive from the start, so that a reader causes one wait and not one for each page written. */
    return session_run(session, "BEGIN EXCLUSIVE", error);
}

bool session_begin(Session *session, Error *error) {
    assert(session->mode > SESSION_READ_AS_IS);
    fatal_hold(abandon, session);
    bool ok = lock(session, error);
    while (session->mode == SESSION_CREATE && session->db && was_removed(session)) {
        disconnect(session);
        ok = connect_file(session, error) && lock(session, error);
    }
    return ok && read_version(session, error) &&
           (session->mode == SESSION_REPAIR || upgrade_session(session, session->version, error));
}

bool session_finish(Session *session, bool ok, Error *error) {
    ok = ok && (!interrupted() || fail_interrupted(error)) && session_run(session, "COMMIT", error);
    if (!ok && session->db)
        roll_back(session);
    fatal_release();
    Error failure;
    if (ok && session->held_secrets && !session_run(session, "VACUUM", &failure))
        buffer_printf(&session->news, "traces of them may remain until you run VACUUM, which failed: %s\n",
                      failure.message);
    session->held_secrets = false;
    if (ok)
        say_lines(buffer_text(&session->news));
    session->news.length = 0;
    return ok;
}

void session_close(Session *session) {
    for (Session *other; (other = session->beside); free(other)) {
        session->beside = other->beside;
        disconnect(other);
    }
    if (session->db)
        remove_if_empty(session);
    disconnect(session);
    buffer_free(&session->news);
}
