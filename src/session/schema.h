/* Creating and upgrading a session's tables and views, from schema/ and migrations/. */
#ifndef TSDB_SESSION_SCHEMA_H
#define TSDB_SESSION_SCHEMA_H

#include "session/session.h"

/* "tsdb" in ASCII, in the file's header. */
#define APPLICATION_ID 0x74736462

/* The format version of this build, which is the number of migrations. */
int schema_version(void);

/* Inside a transaction: creates the schema if `version` is 0, and otherwise runs the migrations after it. */
bool schema_bring_up_to_date(Session *session, int version, Error *error);

/* Inside a transaction: runs steps[version] to steps[count - 1], and makes the views anew. */
bool schema_migrate(Session *session, const char *const *steps, int version, int count, Error *error);

#endif
