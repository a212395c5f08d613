/* tsdb remove */
#include <stdlib.h>

#include "cli/changing.h"
#include "session/catalog.h"
#include "session/query.h"

static bool remove_layers(const Call *call, Session *session, Buffer *outcome, Error *error) {
    /* Only layers, never runs: one word must not take away more than it seems to. */
    int64_t *ids = allocate(call->operands.count, sizeof *ids);
    bool ok = true;
    for (Index i = 0; ok && i < call->operands.count; i++)
        ok = catalog_find_layer(session, call->operands.items[i], &ids[i], error);
    for (Index i = 0; ok && i < call->operands.count; i++)
        ok = session_text(session, "SELECT 'Removed ' || name || char(10) FROM layers WHERE id = ?1",
                          CELLS(cell_integer(ids[i])), outcome, error) &&
             catalog_remove(session, ids[i], error);
    free(ids);
    return ok;
}

static bool run_remove(Call *call, Error *error) {
    return change_session(call, SESSION_WRITE, remove_layers, error);
}

const Command remove_command = {
    .name = "remove",
    .operands = "LAYER...",
    .summary = "remove layers, and give their space back",
    .description = "Removes all of the named layers or none, and shrinks the file.",
    .examples = "tsdb remove warmup\ntsdb remove rank0 rank1",
    .min_operands = 1,
    .max_operands = NO_INDEX,
    .operand_kind = OPERANDS_LAYERS,
    .run = run_remove,
};
