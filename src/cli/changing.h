/* What the commands that change a session in one transaction share. */
#ifndef TSDB_CLI_CHANGING_H
#define TSDB_CLI_CHANGING_H

#include "cli/command.h"
#include "session/session.h"

/* Does its work in `session`, and adds lines about it to `outcome`. */
typedef bool (*Change)(const Call *call, Session *session, Buffer *outcome, Error *error);

/* Makes the change whole or not at all, and prints its outcome once it has landed. */
bool change_session(const Call *call, SessionMode mode, Change change, Error *error);
bool change_open_session(const Call *call, Session *session, Change change, Error *error);

#endif
