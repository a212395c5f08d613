/* A temporary session that holds only what a filter selects, so that no view or report need know of filters. */
#ifndef TSDB_SESSION_NARROWING_H
#define TSDB_SESSION_NARROWING_H

#include "narrow/filter.h"
#include "session/catalog.h"

typedef struct {
    LayerIds layers;
    VECTOR(Index)
    groups; /* For each layer. One in which nothing is selected is left out, but every group must keep one. */
    bool has_users_tables; /* The user's own tables and views are wanted too. */
} Scope;

/* Puts the temporary session in the place of `session`. Layers keep their ids, names and runs. */
bool session_narrow(Session *session, const Scope *scope, const Filter *filter, Error *error);

bool session_has_critical_path(Session *session, bool *has_one, Error *error);

#endif
