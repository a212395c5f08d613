/* Opening a session, and changing it in transactions that land whole or not at all. */
#ifndef TSDB_SESSION_SESSION_H
#define TSDB_SESSION_SESSION_H

#include <sqlite3.h>

#include "base/error.h"
#include "session/sql/prepared.h"
#include "session/waiting.h"

typedef enum {
    SESSION_READ,       /* Holds one snapshot until it is closed, and never changes the file. */
    SESSION_READ_AS_IS, /* Likewise, but an older file is not read through an upgraded copy. */
    SESSION_WRITE,      /* The file must exist. */
    SESSION_REPAIR,     /* Likewise, but it may have lost its mark or some tables, so nothing is upgraded unasked. */
    SESSION_CREATE,
} SessionMode;

typedef struct Session Session;

struct Session {
    sqlite3 *db;
    const char *path; /* Borrowed. */
    SessionMode mode;
    int version;      /* The file's, as last read. 0 for a file with nothing in it yet. */
    bool created;     /* The file was not there. */
    bool is_unmarked; /* Restored from a dump, which leaves out the header's fields. */
    bool ran_out_of_room;
    bool held_secrets;     /* Copies of them may lie in the unused parts of pages, so the commit rebuilds the file. */
    bool is_for_summaries; /* If it is new, it gets small pages, since most of its tables will be empty or nearly. */
    Waiting waiting;
    bool is_frozen;    /* It is open for reading, so neither its schema nor its rows change. */
    Prepared prepared; /* Only if so. */
    Session *beside;   /* See session_beside. */
    Buffer news;       /* Lines for the user about the file itself. A commit says them; a reader may. */
};

/* Refuses, untouched, a file that is not a session or is newer. An older one is upgraded with its
 * first change, just as a new file then gets its tables. Close the session even when this fails. */
bool session_open(Session *session, const char *path, SessionMode mode, Error *error);

/* Another connection to a session that is open for reading, which closes with it. NULL if it would have to wait, or if
 * the first is temporary. Ask that one for a third. */
Session *session_beside(Session *first);

/* A session that lives in memory. */
bool session_open_temporary(Session *session, Error *error);

/* Removes the file if this session created it and nothing landed in it. Closing a zeroed session is harmless. */
void session_close(Session *session);

/* Waits for other writers, and starts a transaction. Call session_finish even when this fails. */
bool session_begin(Session *session, Error *error);

/* Commits if `ok`, and otherwise rolls back. Returns whether it committed. */
bool session_finish(Session *session, bool ok, Error *error);

/* Describes SQLite's last failure in `error`, and returns false. */
bool session_fail(Session *session, Error *error);

#endif
