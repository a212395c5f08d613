#include "session/session.h"

#include <assert.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "session/connection.h"
#include "session/sql/model.h"
#include "session/sql/query.h"
#include "session/sql/views.h"
#include "session/upkeep/upgrade.h"

static bool hold_snapshot(Session *session, Error *error) {
    return session_run(session, "PRAGMA cache_size = -32768; BEGIN", error) && read_version(session, error);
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
    if (connect_to(session, file, SQLITE_OPEN_READWRITE, &ignored) && open_for_reading(session, &ignored))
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
    install_handlers(session);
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
