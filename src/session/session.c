#include "session/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"
#include "session/query.h"
#include "session/schema.h"

enum { DEFAULT_WAIT_SECONDS = 20, RETRY_MS = 20, STEPS_BETWEEN_CHECKS = 20000 };

#define HOLD_SNAPSHOT "PRAGMA query_only = ON; PRAGMA cache_size = -32768; BEGIN; SELECT max(id) FROM layers"

typedef enum { HEADER_UNKNOWN, HEADER_SESSION, HEADER_OTHER_DATABASE } Header;

/* Read without SQLite, which would recover or checkpoint another program's database. */
static Header read_header(const char *path) {
    enum { APPLICATION_ID_OFFSET = 68 };
    char header[APPLICATION_ID_OFFSET + 4];
    struct stat status;
    int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return HEADER_UNKNOWN;
    bool whole = read(file, header, sizeof header) == (ssize_t)sizeof header;
    close(file);
    if (!whole || memcmp(header, "SQLite format 3", 16) != 0)
        return HEADER_UNKNOWN;
    return memcmp(header + APPLICATION_ID_OFFSET, "tsdb", 4) == 0 ? HEADER_SESSION : HEADER_OTHER_DATABASE;
}

bool is_session_file(const char *path) {
    return read_header(path) == HEADER_SESSION;
}

static int64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

/* While the file changes size another import is making progress, so the wait starts over. */
static int keep_waiting(void *context, int attempts) {
    Session *session = context;
    int64_t size = file_size(session->path);
    if (attempts == 0 || size != session->size_while_waiting)
        session->waiting_since_ms = now_ms();
    session->size_while_waiting = size;
    if (interrupted() || now_ms() - session->waiting_since_ms >= session->wait_seconds * 1000LL)
        return 0;
    if (!session->said_waiting)
        say("waiting for another program to finish with %s", session->path);
    session->said_waiting = true;
    sqlite3_sleep(RETRY_MS);
    return 1;
}

static int should_stop(void *unused) {
    (void)unused;
    return interrupted();
}

static bool fail_foreign(const Session *session, Error *error) {
    return fail(error, "%s is not a tsdb session, and was left as it is", session->path);
}

bool session_fail(const Session *session, Error *error) {
    int code = sqlite3_errcode(session->db) & 0xff, cause = sqlite3_system_errno(session->db);
    if (interrupted())
        return fail_interrupted(error);
    if (code == SQLITE_NOTADB)
        return fail_foreign(session, error);
    if (code == SQLITE_BUSY)
        return fail(
            error,
            "%s is still locked by another program after %d s; close it there (a sqlite3 shell inside a transaction?) and try again",
            session->path, session->wait_seconds);
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause)
        return fail(error, "%s: %s (%s)", session->path, sqlite3_errmsg(session->db), strerror(cause));
    return fail(error, "%s: %s", session->path, sqlite3_errmsg(session->db));
}

static bool connect(Session *session, const char *file, Error *error) {
    /* Even readers open for writing where they can, to roll back what a killed import left. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (session->may_create ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(file, &session->db, flags, NULL) != SQLITE_OK)
        return session_fail(session, error);
    sqlite3_busy_handler(session->db, keep_waiting, session);
    sqlite3_progress_handler(session->db, STEPS_BETWEEN_CHECKS, should_stop, NULL);
    return true;
}

static bool connect_file(Session *session, Error *error) {
    struct stat status;
    bool exists = stat(session->path, &status) == 0;
    if (!exists && !session->may_create)
        return errno == ENOENT
                   ? fail(error, "there is no session at %s; `tsdb import CAPTURE` makes one", session->path)
                   : fail(error, "cannot open %s: %s", session->path, strerror(errno));
    if (exists &&
        (!S_ISREG(status.st_mode) || status.st_size == 1 || read_header(session->path) == HEADER_OTHER_DATABASE))
        return fail_foreign(session, error); /* SQLite takes a file of one byte for an empty one. */
    session->created = !exists;
    Buffer file = {0}; /* A leading "./" keeps SQLite from reading a meaning into "file:" or ":memory:". */
    buffer_printf(&file, "%s%s", session->path[0] == '/' ? "" : "./", session->path);
    bool ok = connect(session, buffer_string(&file), error);
    buffer_free(&file);
    return ok;
}

/* Version 0 is a file with nothing in it yet. */
static bool read_version(Session *session, int64_t *version, Error *error) {
    Query query = query_start(session,
                              "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                              "FROM pragma_application_id, pragma_user_version",
                              NO_CELLS);
    query_next(&query);
    int64_t application = query_integer(&query, 0), objects = query_integer(&query, 2);
    *version = query_integer(&query, 1);
    if (!query_finish(&query, error))
        return false;
    if (application == APPLICATION_ID ? *version < 1 : application || *version || objects)
        return fail_foreign(session, error);
    if (*version > schema_version())
        return fail(error,
                    "%s is from a newer tsdb (format version %d; this one reads up to %d), and was left as it is",
                    session->path, (int)*version, schema_version());
    return true;
}

static int wait_seconds(void) {
    int64_t seconds;
    return parse_integer(text_of(getenv("TSDB_WAIT")), &seconds) ? (int)larger(0, smaller(seconds, 1000000))
                                                                 : DEFAULT_WAIT_SECONDS;
}

bool session_open(Session *session, const char *path, SessionMode mode, Error *error) {
    *session = (Session){.path = path, .may_create = mode == SESSION_CREATE, .wait_seconds = wait_seconds()};
    int64_t version;
    if (!connect_file(session, error) || !read_version(session, &version, error))
        return false;
    if (version == 0 && mode != SESSION_CREATE)
        return fail(error, "%s is empty, not a session; `tsdb import CAPTURE` makes it one", path);
    if (version > 0 && version < schema_version() && !session_finish(session, session_begin(session, error), error))
        return false;
    return mode != SESSION_READ || session_run(session, HOLD_SNAPSHOT, error);
}

bool session_open_beside(Session *session, const Session *first) {
    *session = (Session){.path = first->path};
    Error ignored;
    bool ok = connect(session, sqlite3_db_filename(first->db, "main"), &ignored) &&
              session_run(session, HOLD_SNAPSHOT, &ignored);
    if (!ok)
        session_close(session);
    return ok;
}

bool session_open_temporary(Session *session, Error *error) {
    *session = (Session){.path = "the temporary session", .may_create = true};
    return connect(session, ":memory:", error);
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
    sqlite3_busy_handler(session->db, keep_waiting, session);
    sqlite3_progress_handler(session->db, STEPS_BETWEEN_CHECKS, should_stop, NULL);
}

static void abandon(void *session) {
    roll_back(session);
    remove_if_empty(session);
}

/* Auto-vacuum makes a removal give its space back in the same transaction. The pragma takes effect when it is
 * prepared; running it would also commit an empty database, which nothing could tell from another program's. */
static bool choose_layout(Session *session, Error *error) {
    if (!session_run(session, "PRAGMA page_size = 8192", error))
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
    fatal_hold(abandon, session);

    bool ok = lock(session, error);
    while (session->may_create && session->db && was_removed(session)) {
        sqlite3_close(session->db);
        session->db = NULL;
        ok = connect_file(session, error) && lock(session, error);
    }
    int64_t version;
    return ok && read_version(session, &version, error) && schema_bring_up_to_date(session, (int)version, error);
}

bool session_finish(Session *session, bool ok, Error *error) {
    ok = ok && (!interrupted() || fail_interrupted(error)) && session_run(session, "COMMIT", error);
    if (!ok && session->db)
        roll_back(session);

    fatal_release();
    return ok;
}

void session_close(Session *session) {
    if (session->db)
        remove_if_empty(session);
    sqlite3_close(session->db);
    session->db = NULL;
}
