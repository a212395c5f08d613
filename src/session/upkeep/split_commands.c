#include "session/upkeep/split_commands.h"

#include "base/interner.h"
#include "layer/command_line.h"
#include "session/sql/query.h"

/* Frames that were pieces of a command, and the whole command for the first piece of each. */
typedef struct {
    Interner firsts, others; /* Their ids. */
    Table commands;          /* By `firsts`. */
} Pieces;

static void note_pieces(Pieces *pieces, const Table *frames, Index first, Index count) {
    Index known = interner_count(&pieces->firsts);
    int64_t id = table_cell(frames, first, 0).integer;
    bool is_new = intern(&pieces->firsts, KEY(id)) == known;
    Buffer command = {0};
    for (Index i = first; i < first + count; i++) {
        buffer_separate(&command, ";");
        buffer_add(&command, table_cell(frames, i, 1).text);
        id = table_cell(frames, i, 0).integer;
        if (i > first)
            intern(&pieces->others, KEY(id));
    }
    if (is_new)
        table_add(&pieces->commands, cell_text(buffer_text(&command)));
    buffer_free(&command);
}

static bool mend_stack(Session *session, Cell stack, Pieces *pieces, Error *error) {
    Table frames = {0};
    Words names = {0};
    Buffer ids = {0};
    bool ok = session_table(session,
                            "SELECT f.id, coalesce(f.symbol, '') FROM stacks s, json_each(s.frame_ids) item"
                            " CROSS JOIN frames f ON f.id = item.value WHERE s.id = ?1 ORDER BY item.key DESC",
                            CELLS(stack), &frames, error);
    for (Index i = 0; ok && i < table_row_count(&frames); i++)
        PUSH(names, table_cell(&frames, i, 1).text);
    VECTOR(int64_t) kept = {0};
    for (Index i = 0, count; i < names.count; i += count) {
        count = count_frame_pieces(names.items + i, names.count - i);
        PUSH(kept, table_cell(&frames, i, 0).integer);
        if (count > 1)
            note_pieces(pieces, &frames, i, count);
    }
    for (Index i = kept.count; i-- > 0;) {
        buffer_separate(&ids, ",");
        buffer_add_integer(&ids, kept.items[i]);
    }
    if (kept.count && kept.count < names.count)
        ok =
            session_execute(session, "UPDATE stacks SET frame_ids = '[' || ?2 || ']', leaf_frame_id = ?3 WHERE id = ?1",
                            CELLS(stack, cell_text(buffer_text(&ids)), cell_integer(LAST(kept))), error);
    table_free(&frames);
    free(names.items);
    free(kept.items);
    buffer_free(&ids);
    return ok;
}

static int64_t id_at(const Interner *ids, Index index) {
    int64_t id;
    memcpy(&id, interner_key(ids, index).bytes, sizeof id);
    return id;
}

/* A piece may have the name of a function, which other stacks still need. */
static bool replace_pieces(Session *session, int64_t layer_id, const Pieces *pieces, Error *error) {
    bool ok = true;
    for (Index i = 0; ok && i < interner_count(&pieces->firsts); i++)
        ok =
            session_execute(session, "UPDATE frames SET symbol = ?2 WHERE id = ?1",
                            CELLS(cell_integer(id_at(&pieces->firsts, i)), table_cell(&pieces->commands, i, 0)), error);
    Buffer ids = {0};
    for (Index i = 0; i < interner_count(&pieces->others); i++) {
        buffer_separate(&ids, ",");
        buffer_add_integer(&ids, id_at(&pieces->others, i));
    }
    ok = ok &&
         (!ids.length ||
          session_execute(session,
                          "DELETE FROM frames WHERE id IN (SELECT value FROM json_each('[' || ?2 || ']')) AND id NOT IN"
                          " (SELECT item.value FROM stacks s, json_each(s.frame_ids) item WHERE s.layer_id = ?1)",
                          CELLS(cell_integer(layer_id), cell_text(buffer_text(&ids))), error));
    buffer_free(&ids);
    return ok;
}

bool join_split_commands(Session *session, int64_t layer_id, Error *error) {
    Table stacks = {0};
    Pieces pieces = {0};
    table_add_column(&pieces.commands, TEXT("command"));
    bool ok = session_table(session,
                            "SELECT id FROM stacks WHERE layer_id = (SELECT layer_id FROM frames"
                            " WHERE layer_id = ?1 AND symbol GLOB '*\"' AND symbol NOT GLOB 'process [0-9]*:\"*')",
                            CELLS(cell_integer(layer_id)), &stacks, error);
    for (Index row = 0; ok && row < table_row_count(&stacks); row++)
        ok = mend_stack(session, table_cell(&stacks, row, 0), &pieces, error);
    ok = ok && replace_pieces(session, layer_id, &pieces, error);
    table_free(&stacks);
    table_free(&pieces.commands);
    interner_free(&pieces.firsts);
    interner_free(&pieces.others);
    return ok;
}
