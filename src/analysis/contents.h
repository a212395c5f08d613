/* What a layer has. Everything that is shown or exported goes by this, and nothing by the name of its format. */
#ifndef TSDB_ANALYSIS_CONTENTS_H
#define TSDB_ANALYSIS_CONTENTS_H

#include "base/table.h"
#include "session/session.h"

typedef struct {
    int64_t id, start_ns, end_ns, origin_ns;
    Table row; /* Of the view layer_contents. */
} Contents;

/* Free the contents even when this fails. */
bool contents_load(Session *session, int64_t layer_id, Contents *contents, Error *error);

void contents_free(Contents *contents);

/* `needs` are columns of layer_contents, separated by spaces, all of which must hold. "!ops" means no ops. */
bool contents_have(const Contents *contents, Text needs);

/* The same, for asking once. */
bool layer_has(Session *session, int64_t layer_id, const char *needs, bool *has, Error *error);

#endif
