/* A session as a file among others: how to tell one, and why one cannot be written. */
#ifndef TSDB_SESSION_FILE_H
#define TSDB_SESSION_FILE_H

#include "base/error.h"

/* "tsdb" in ASCII, in the file's header. */
#define APPLICATION_ID 0x74736462

typedef enum {
    HEADER_UNKNOWN,
    HEADER_SESSION,
    HEADER_UNMARKED, /* A database that no program has marked as its own, which is what sqlite3's .dump restores. */
    HEADER_OTHER_DATABASE,
} Header;

/* Reads without SQLite, which would recover or checkpoint another program's database.
 * Like is_any_session, it opens the file, so ask before any session is open: closing a file drops its locks. */
Header read_header(const char *path);

/* Whether `path` is any session, or lies where SQLite would put the journal of one. */
bool is_any_session(const char *path);

/* Whether `path` is the session at `db` or its journal, by any name, made yet or not. It opens nothing. */
bool is_part_of_session(const char *path, const char *db);

/* If the file or its folder is missing or read-only, says so in `error` and returns false. */
bool check_writable(const char *path, Error *error);

/* The free bytes on the file's disk, or NO_NUMBER. */
int64_t room_beside(const char *path);

#endif
