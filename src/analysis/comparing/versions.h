/* What different versions of tsdb read or summed up differently, which must never pass for a change in speed. */
#ifndef TSDB_ANALYSIS_COMPARING_VERSIONS_H
#define TSDB_ANALYSIS_COMPARING_VERSIONS_H

#include "analysis/comparing/sides.h"

/* Zero-initialise it. */
typedef struct {
    VECTOR(char *) left_out; /* GLOB patterns of KIND:NAME. */
    Buffer cause;            /* A sentence; empty if the versions agree. */
} VersionGap;

/* Among all the layers of these sides. */
bool find_version_gap(Session *session, const Side *sides, Index count, VersionGap *gap, Error *error);
void version_gap_free(VersionGap *gap);

bool is_left_out(const VersionGap *gap, Text kind, Text name);

#endif
