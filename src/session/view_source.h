/* Turns the files of schema/views/ into the SQL that a session stores.
 * A SELECT that mentions :layer is written for one layer, and is wrapped so that other layers cost nothing.
 * A line before the statement says how a view that reads single events serves a layer that has none:
 *   -- summaries: keep its rows if it has WORDS   they are stored if the layer has any of those layer_contents
 *   -- summaries: have no rows */
#ifndef TSDB_SESSION_VIEW_SOURCE_H
#define TSDB_SESSION_VIEW_SOURCE_H

#include "base/memory.h"

typedef struct {
    char *name;
    char *sql;     /* What follows CREATE. */
    char *packing; /* If summaries keep its rows: a SELECT of those of layer ?1, as kept_rows has them. Else NULL. */
    char *kept_if; /* Those words. */
    bool needs_events;
} ViewDefinition;

typedef VECTOR(ViewDefinition) ViewDefinitions;

/* Made once, and never freed. */
const ViewDefinitions *view_definitions(void);

#endif
