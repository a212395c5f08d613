/* tsdb upgrade */
#include "cli/changing.h"
#include "ingest/refresh.h"
#include "session/sql/model.h"

/* Every change starts by upgrading, so this one has nothing to add. */
static bool tell_version(const Call *call, Session *session, Buffer *outcome, Error *error) {
    (void)error;
    buffer_printf(outcome, "%s %s format version %d\n", call->db,
                  session->news.length ? "now has" : "is up to date, at", schema_version());
    return true;
}

static bool run_upgrade(Call *call, Error *error) {
    return change_session(call, SESSION_WRITE, tell_version, error) && refresh_stale_layers(call->db, error);
}

const Command upgrade_command = {
    .name = "upgrade",
    .operands = "",
    .summary = "bring a session from an earlier tsdb up to date",
    .description = "Migrates the session, gives it today's views, and fills in newer analyses for its layers. Every\n"
                   "command that changes a session does that first. Earlier releases cannot open it afterwards.\n"
                   "This one also reads again each layer whose reader has changed, if its source is still there with\n"
                   "the same content, and lists the rest.",
    .examples = "tsdb upgrade --db nightly.db",
    .operand_kind = OPERANDS_OTHER,
    .run = run_upgrade,
};
