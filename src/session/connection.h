/* Connecting to a session's file, finding out what it is, and saying why that failed. For session.c alone. */
#ifndef TSDB_SESSION_CONNECTION_H
#define TSDB_SESSION_CONNECTION_H

#include "session/session.h"

/* `flags` are sqlite3_open_v2's. Disconnect even when these fail. */
bool connect_to(Session *session, const char *file, int flags, Error *error);

/* To session->path, unless its header shows that it is no session. */
bool connect_file(Session *session, Error *error);

/* With no name, SQLite keeps it in memory until it grows large, and then in a file that no one else can see. */
bool connect_temporary(Session *session, Error *error);

void disconnect(Session *session);

/* Has the connection wait for locks, and stop at Ctrl-C. Connecting does this. */
void install_handlers(Session *session);

/* Sets session->version, or refuses a file that the session's mode cannot use. */
bool read_version(Session *session, Error *error);

#endif
