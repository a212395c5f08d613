/* What the commands that read a session and print share. */
#ifndef TSDB_CLI_PRINTING_H
#define TSDB_CLI_PRINTING_H

#include "cli/narrowing.h"
#include "output/print.h"
#include "session/session.h"

typedef struct {
    Call *call;
    Session session;
    Sink sink;
    Style style;
} Printing;

typedef bool (*Print)(Printing *printing, Error *error);

/* Opens the output and the session, narrows that, calls `print`, and keeps the output only if that succeeds.
 * `only_layer` names the one layer that it reads, or is NULL. */
bool print_from_session(Call *call, Reach reach, const char *only_layer, Print print, Error *error);

#endif
