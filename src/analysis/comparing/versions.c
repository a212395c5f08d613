#include "analysis/comparing/versions.h"

#include <stdlib.h>

#include "base/json.h"
#include "session/sql/sql_source.h"

enum { CAUSE, COSTS };

static void add_patterns(VersionGap *gap, Text json) {
    for (Text rest = text_from(json, 1); rest.length;)
        PUSH(gap->left_out, copy_text(text_inside(text_trim(json_take_value(&rest)), "\"", "\"")));
}

bool find_version_gap(Session *session, const Side *sides, Index count, VersionGap *gap, Error *error) {
    Buffer ids = {0}, causes = {0};
    bool is_any = false;
    add_layer_ids(&ids, sides, count);
    Query revision = query_file(session, "schema/comparing/revisions.sql", CELLS(cell_text(buffer_text(&ids))));
    while (query_next(&revision)) {
        is_any = true;
        if (query_text(&revision, COSTS).length <= strlen("[]"))
            continue;
        add_patterns(gap, query_text(&revision, COSTS));
        buffer_separate(&causes, "; ");
        buffer_add(&causes, query_text(&revision, CAUSE));
    }
    if (is_any)
        buffer_printf(
            &gap->cause,
            "an older version of tsdb read some of these layers%s%s%s. The view stale_layers lists them; tsdb upgrade, or importing them again, refreshes them.",
            causes.length ? ", so the costs that depend on what has changed are left out (" : "",
            buffer_string(&causes), causes.length ? ")" : "");
    bool ok = query_finish(&revision, error);
    buffer_free(&ids);

    buffer_free(&causes);
    return ok;
}

void version_gap_free(VersionGap *gap) {
    for (Index i = 0; i < gap->left_out.count; i++)
        free(gap->left_out.items[i]);
    free(gap->left_out.items);
    buffer_free(&gap->cause);
}

bool is_left_out(const VersionGap *gap, Text kind, Text name) {
    if (!gap->left_out.count)
        return false;
    Buffer cost = {0};
    buffer_printf(&cost, "%.*s:%.*s", (int)kind.length, kind.bytes, (int)name.length, name.bytes);
    bool found = false;
    for (Index i = 0; !found && i < gap->left_out.count; i++)
        found = sqlite3_strglob(gap->left_out.items[i], buffer_string(&cost)) == 0;
    buffer_free(&cost);
    return found;
}
