/* tsdb remove */
#include "cli/changing.h"
#include "output/readable.h"
#include "session/file.h"
#include "session/upkeep/removal.h"

static bool find_layers(const Call *call, Session *session, LayerIds *ids, Error *error) {
    const char *run;
    bool ok = true;
    for (Index i = 0; ok && i < call->operands.count; i++)
        ok = catalog_find_exactly(session, call->operands.items[i], ids, &run, error);
    drop_repeated_layers(ids);
    return ok;
}

static bool remove_named(const Call *call, Session *session, Buffer *outcome, Error *error) {
    LayerIds ids = {0};
    bool ok = find_layers(call, session, &ids, error);
    for (Index i = 0; ok && i < ids.count; i++) {
        buffer_add_string(outcome, "Removed ");
        ok = catalog_name_of(session, ids.items[i], outcome, error);
        buffer_add_byte(outcome, '\n');
    }
    ok = ok && remove_layers(session, &ids, error);
    free(ids.items);
    return ok;
}

static void explain_room(const Call *call, Session *session, Error *error) {
    LayerIds ids = {0};
    Buffer needed = {0}, room = {0};
    Error ignored;
    int64_t bytes;
    if (find_layers(call, session, &ids, &ignored) && room_to_remove(session, &ids, &bytes, &ignored)) {
        add_size(&needed, (double)bytes);
        add_size(&room, (double)larger(0, room_beside(session->path)));
        error_set(error, ERROR_FAILED, 0,
                  "%s; removing needs up to %s of free space for its journal, and the disk has %s. Nothing was removed",
                  error->message, buffer_string(&needed), buffer_string(&room));
    }
    free(ids.items);
    buffer_free(&needed);
    buffer_free(&room);
}

static bool run_remove(Call *call, Error *error) {
    Session session;
    bool ok = session_open(&session, call->db, SESSION_WRITE, error) &&
              change_open_session(call, &session, remove_named, error);
    if (!ok && session.ran_out_of_room)
        explain_room(call, &session, error);
    session_close(&session);
    return ok;
}

const Command remove_command = {
    .name = "remove",
    .operands = "LAYER|run:RUN...",
    .summary = "remove layers or runs, and give their space back",
    .description = "Removes all of the named layers or none, and shrinks the file. run:NAME is every layer of a run.",
    .examples = "tsdb remove warmup\ntsdb remove rank0 rank1\ntsdb remove run:branch",
    .min_operands = 1,
    .max_operands = NO_INDEX,
    .operand_kind = OPERANDS_LAYERS_OR_MARKED_RUNS,
    .run = run_remove,
};
