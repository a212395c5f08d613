/* The list of layers: finding them by name, naming and numbering new ones, renaming and removing them. */
#ifndef TSDB_SESSION_CATALOG_H
#define TSDB_SESSION_CATALOG_H

#include "base/memory.h"
#include "session/session.h"

typedef VECTOR(int64_t) LayerIds;

/* What is known of a layer before it enters a session. Missing texts are NO_TEXT. */
typedef struct {
    Text name;
    bool name_is_fixed; /* If it is taken, fail instead of adding -2, -3 and so on. */
    bool replace;
    Text run;
    int64_t repeat, rank;
    int64_t former_repeat; /* If there is no `repeat`, this one is kept while it is free. 0 for none. */
    Text format, source, content_hash, options, recording, table_names;
} Placement;

typedef struct {
    int64_t id, repeat;
    Buffer name; /* The caller frees it. */
    bool already_there, replaced;
} Placed;

/* Inside a transaction: finds the same import if it is there, or else chooses the name and repeat,
 * removing the layer that is to be replaced. */
bool catalog_place(Session *session, const Placement *placement, Placed *placed, Error *error);

/* Adds the layer called `name` or "layer:NAME". The error for an unknown name lists the ones that exist. */
bool catalog_find_layer(Session *session, const char *name, int64_t *id, Error *error);

/* Adds the layers of the run called `name`, by repeat and rank, or else the layer of that name. */
bool catalog_find_layers(Session *session, const char *name, LayerIds *ids, Error *error);

/* Inside a transaction. */
bool catalog_remove(Session *session, int64_t id, Error *error);
bool catalog_rename(Session *session, int64_t id, const char *name, Error *error);

/* Whether a user's layer or run name can be stored and typed again. */
bool catalog_check_name(const char *name, Error *error);

/* The tables that hold a layer's rows, apart from `layers`, in the order of schema/tables.sql. False after the last.
 * `position` starts as NO_TEXT. `filter` is the SQL condition for the rows of layer ?1. */
bool next_layer_table(Text *position, Buffer *name, const char **filter);

#endif
