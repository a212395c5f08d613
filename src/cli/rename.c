/* tsdb rename */
#include "cli/changing.h"
#include "session/catalog.h"

static bool rename_layer(const Call *call, Session *session, Buffer *outcome, Error *error) {
    const char *old = call->operands.items[0], *name = call->operands.items[1];
    int64_t id;
    buffer_printf(outcome, "Renamed %s to %s\n", old, name);
    return catalog_find_layer(session, old, &id, error) && catalog_rename(session, id, name, error);
}

static bool run_rename(Call *call, Error *error) {
    return catalog_check_name(call->operands.items[1], error) &&
           change_session(call, SESSION_WRITE, rename_layer, error);
}

const Command rename_command = {
    .name = "rename",
    .operands = "OLD NEW",
    .summary = "give a layer another name",
    .description = "Gives a layer a name that no other layer has.",
    .examples = "tsdb rename trace-2 after-fusion",
    .min_operands = 2,
    .max_operands = 2,
    .operand_kind = OPERANDS_LAYERS,
    .run = run_rename,
};
