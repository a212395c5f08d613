/* Opening a session, and changing it in transactions that land whole or not at all. */
#ifndef TSDB_SESSION_SESSION_H
#define TSDB_SESSION_SESSION_H

#include <sqlite3.h>

#include "base/error.h"

typedef struct {
    sqlite3 *db;
    const char *path; /* Borrowed. */
    bool may_create, created;
    int wait_seconds; /* How long to wait for another program's lock. */
    bool said_waiting;
    int64_t waiting_since_ms, size_while_waiting;
} Session;

typedef enum {
    SESSION_READ,  /* Holds one snapshot until it is closed. */
    SESSION_WRITE, /* The file must exist. */
    SESSION_CREATE,
} SessionMode;

/* Refuses, untouched, a file that is not a session or is newer, and upgrades an older one.
 * A new file gets its tables with its first change. Close the session even when this fails. */
bool session_open(Session *session, const char *path, SessionMode mode, Error *error);

/* Another connection to a session that is open for reading. False, with nothing to close, if it would have to wait. */
bool session_open_beside(Session *session, const Session *first);

/* A session that lives in memory. */
bool session_open_temporary(Session *session, Error *error);

/* Removes the file if this session created it and nothing landed in it. Closing a zeroed session is harmless. */
void session_close(Session *session);

/* Whether the file's header says that it is a session. Ask before opening any: closing a file drops its locks. */
bool is_session_file(const char *path);

/* Waits for other writers, and starts a transaction. Call session_finish even when this fails. */
bool session_begin(Session *session, Error *error);

/* Commits if `ok`, and otherwise rolls back. Returns whether it committed. */
bool session_finish(Session *session, bool ok, Error *error);

/* Describes SQLite's last failure in `error`, and returns false. */
bool session_fail(const Session *session, Error *error);

#endif
