/* The list of layers: finding them and their runs by name, and renaming them. */
#ifndef TSDB_SESSION_CATALOG_H
#define TSDB_SESSION_CATALOG_H

#include "base/interner.h"
#include "base/table.h"
#include "session/session.h"

typedef VECTOR(int64_t) LayerIds;

/* Keeps the first of each. */
void drop_repeated_layers(LayerIds *layers);

/* NO_NUMBER if no layer has exactly this name. */
bool catalog_id_of(Session *session, Text name, int64_t *id, Error *error);
bool catalog_name_of(Session *session, int64_t id, Buffer *name, Error *error);

bool catalog_has_ranks(Session *session, Text run, bool *has_several, Error *error);

/* Adds nothing for a layer in no run. */
bool catalog_run_of(Session *session, int64_t id, Buffer *run, Error *error);

/* Adds its repeat and run, which together tell one execution from all others. Adds nothing for a layer in no run. */
bool catalog_repeat_of(Session *session, int64_t id, Buffer *repeat, Error *error);

/* Adds the build ids of the executables that the capture names. */
bool catalog_build_ids(Session *session, int64_t id, Interner *build_ids, Error *error);

/* Finds the layer called `name` or "layer:NAME". The error for an unknown name lists the ones that exist. */
bool catalog_find_layer(Session *session, const char *name, int64_t *id, Error *error);

/* Adds the layers of the run called `name` or "run:NAME", by repeat and rank, or else the layer of that name. */
bool catalog_find_layers(Session *session, const char *name, LayerIds *ids, Error *error);

/* The same, but where a name is both, the layer wins. */
bool catalog_find_layer_or_run(Session *session, const char *name, LayerIds *ids, Error *error);

/* Adds every layer, in the order of import. */
bool catalog_find_all(Session *session, LayerIds *ids, Error *error);

/* Inside a transaction: gives a layer the tag KEY=VALUE, in place of any with that key. */
bool catalog_tag(Session *session, int64_t id, Text pair, Error *error);

/* Fills the empty table with a row for each layer: a few columns for people, or else all that scripts need. */
bool catalog_describe(Session *session, bool for_people, Table *layers, Error *error);

/* Fills the empty table with the names that can be typed: layers, and runs with `run_prefix` unless that is NULL. */
bool catalog_names(Session *session, const char *run_prefix, Table *names, Error *error);

/* For commands that change things, where one word must not reach further than it seems to: only "run:NAME" is a run.
 * Adds its layers or the one layer, and gives the run's name, or NULL. */
bool catalog_find_exactly(Session *session, const char *name, LayerIds *ids, const char **run, Error *error);

/* Inside a transaction. */
bool catalog_rename_layer(Session *session, int64_t id, const char *name, Error *error);
bool catalog_rename_run(Session *session, const char *run, const char *name, Error *error);

/* Whether a user's layer or run name can be stored and typed again. */
bool catalog_check_name(const char *name, Error *error);

/* Fails if writing to `path` would destroy the capture of a layer: of the layer or run called `only`, unless that is
 * NULL. */
bool catalog_check_output(Session *session, const char *path, const char *only, Error *error);

#endif
