#include "analysis/stacks/drill_down.h"

#include "base/nearest.h"
#include "session/sql/sql_source.h"

static bool check_glob(Session *session, Text ids, const char *glob, Error *error) {
    Query function = query_file(session, "schema/exports/functions.sql", CELLS(cell_text(ids), cell_string(glob)));
    Interner names = {0};
    Buffer nearest = {0};
    bool matches = false;
    while (!matches && query_next(&function)) {
        intern(&names, query_text(&function, 0));
        matches = query_integer(&function, 1) == 1;
    }
    if (!matches)
        add_nearest_names(&nearest, &names, text_of(glob));
    bool ok = query_finish(&function, error) &&
              (matches || fail(error, "no function matches %s; %s%s", glob,
                               nearest.length ? "the nearest: " : "there are no stacks of samples or stalls",
                               buffer_string(&nearest)));
    interner_free(&names);
    buffer_free(&nearest);
    return ok;
}

bool check_drill_down(Session *session, Text ids, const DrillDown *drill, Error *error) {
    for (Drill i = 0; i < DRILL_COUNT; i++)
        if (drill->globs[i] && !check_glob(session, ids, drill->globs[i], error))
            return false;
    return true;
}
