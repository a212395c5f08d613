/* tsdb rename */
#include "cli/changing.h"
#include "session/catalog.h"

static bool rename_layer(const Call *call, Session *session, Buffer *outcome, Error *error) {
    const char *old = call->operands.items[0], *name = call->operands.items[1];
    const char *run;
    LayerIds ids = {0};
    buffer_printf(outcome, "Renamed %s to %s\n", old, name);
    bool ok = catalog_find_exactly(session, old, &ids, &run, error) &&
              (run ? catalog_rename_run(session, run, name, error)
                   : catalog_rename_layer(session, ids.items[0], name, error));
    free(ids.items);
    return ok;
}

static bool run_rename(Call *call, Error *error) {
    return catalog_check_name(call->operands.items[1], error) &&
           change_session(call, SESSION_WRITE, rename_layer, error);
}

const Command rename_command = {
    .name = "rename",
    .operands = "OLD NEW",
    .summary = "give a layer or run another name",
    .description = "Gives a layer a name that no other layer has, or run:OLD one that no other run has.",
    .examples = "tsdb rename trace-2 after-fusion\ntsdb rename run:branch main",
    .min_operands = 2,
    .max_operands = 2,
    .operand_kind = OPERANDS_LAYERS_OR_MARKED_RUNS,
    .run = run_rename,
};
