/* The views, from their sources in schema/views/, one to a file. A source that mentions :layer is a plain SELECT for
 * one layer, without the leading columns, and gets the wrapper that docs/architecture.md explains. */
#ifndef TSDB_SESSION_VIEW_SOURCE_H
#define TSDB_SESSION_VIEW_SOURCE_H

#include "base/memory.h"

typedef struct {
    char *name;
    char *sql; /* What follows CREATE or CREATE TEMP. */
} ViewDefinition;

typedef VECTOR(ViewDefinition) ViewDefinitions;

ViewDefinitions view_definitions(void);
void view_definitions_free(ViewDefinitions *views);

#endif
