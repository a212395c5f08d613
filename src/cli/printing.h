/* What the commands that read a session and print share. */
#ifndef TSDB_CLI_PRINTING_H
#define TSDB_CLI_PRINTING_H

#include "cli/command.h"
#include "output/print.h"
#include "session/session.h"

typedef struct {
    Call *call;
    Session session;
    Sink sink;
    Style style;
} Printing;

/* Opens the output and the session, calls `print`, and keeps the output only if that succeeds. */
bool print_from_session(Call *call, bool (*print)(Printing *printing, Error *error), Error *error);

#endif
