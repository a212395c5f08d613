/* Turns the files of schema/views/ into the SQL that a session stores.
 * A SELECT that mentions :layer is written for one layer, and is wrapped so that other layers cost nothing.
 * A public view's file opens with its row of the view `contents`:
 *   -- contents: 'TOPIC', 'QUESTION', START_HERE
 * A view that reads single events then says what it gives for a summary, which has none:
 *   -- summaries: keep its rows if it has WORDS   they are stored if any of those columns of layer_contents is true
 *   -- summaries: have no rows */
#ifndef TSDB_SESSION_SQL_VIEW_SOURCE_H
#define TSDB_SESSION_SQL_VIEW_SOURCE_H

#include "base/memory.h"

typedef struct {
    char *name;
    char *sql;     /* What follows CREATE. */
    char *packing; /* If summaries keep its rows: a SELECT of those of layer ?1, as kept_rows has them. Else NULL. */
    char *kept_if; /* The WORDS of its header, or NULL. */
    bool needs_events; /* It has no rows of a summary. */
} ViewDefinition;

typedef VECTOR(ViewDefinition) ViewDefinitions;

/* Made once, and never freed. */
const ViewDefinitions *view_definitions(void);

#endif
