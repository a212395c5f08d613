/* tsdb merge */
#include "session/upkeep/merge.h"
#include "cli/changing.h"
#include "session/file.h"

static bool merge_sessions(const Call *call, Session *session, Buffer *outcome, Error *error) {
    bool ok = true;
    for (Index i = 0; ok && i < call->operands.count; i++) {
        const char *path = call->operands.items[i];
        Session source = {0};
        if (is_part_of_session(path, call->db)) /* As `tsdb merge *.db` names it. */
            say("skipped %s, which is the session being merged into", path);
        else
            ok = session_open(&source, path, SESSION_READ, error) &&
                 session_merge(session, &source, (MergeOptions){call->summary, call->replace}, outcome, error);
        session_close(&source);
    }
    return ok;
}

static bool run_merge(Call *call, Error *error) {
    bool has_source = false;
    for (Index i = 0; i < call->operands.count; i++)
        has_source |= !is_part_of_session(call->operands.items[i], call->db);
    if (!has_source)
        return fail(error, "cannot merge %s into itself; --db names the session to merge into", call->db);
    return change_session(call, SESSION_CREATE, merge_sessions, error);
}

const Command merge_command = {
    .name = "merge",
    .operands = "SESSION...",
    .summary = "copy in the layers of other sessions",
    .description = "Copies every layer of the other sessions in, whole or not at all. Layers that are here already\n"
                   "only get their tags, and a name that is taken gets -2, -3 and so on.",
    .examples = "tsdb merge --db all.db node0.db node1.db\ntsdb merge --summary --db job.db ranks/*.db",
    .min_operands = 1,
    .max_operands = NO_INDEX,
    .run = run_merge,
    .options = {{"summary", 0, VALUE_NONE, NULL, FIELD(summary), "copy only totals, and no single events"},
                {"replace", 0, VALUE_NONE, NULL, FIELD(replace),
                 "replace the run's layer from the same source, or else of the same name"}},
};
