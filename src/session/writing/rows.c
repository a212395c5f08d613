#include "session/writing/rows.h"

#include "derive/derivations.h"
#include "session/summary.h"
#include "session/writing/bulk.h"
#include "session/writing/ids.h"

bool write_rows(Writer *w, const char *table, const Rows *rows, int64_t first_id, bool fills_gap) {
    w->source.rows = rows;
    Bulk bulk = {table, strcmp(table, "op_kernel_map") == 0 ? NO_NUMBER : w->layer_id, first_id, fills_gap, &w->source};
    bool ok = bulk_insert(w->session, &bulk, w->error);
    w->source.rows = NULL;
    return ok;
}

static bool write_with_new_ids(Writer *w, const char *table, const Rows *rows, RecordKind kind) {
    if (kind == NOT_REFERRED_TO || !rows->count)
        return write_rows(w, table, rows, NO_NUMBER, false);
    int64_t *first = &w->source.ids[kind].first;
    return ids_reserve(w->session, table, rows->count, first, w->error) && write_rows(w, table, rows, *first, false);
}

bool write_table(Writer *w, const char *table, Index count, RecordKind kind, MakeRow make) {
    return write_with_new_ids(w, table, &(Rows){.count = count, .make = make}, kind);
}

bool write_derived_rows(Writer *w, size_t derivation, const Rewrite *rewrites) {
    const char *const *tables = derivations[derivation].tables;
    const Rows *rows = derived_rows(w->source.layer, derivation);
    bool ok = true;
    w->source.ids[RECORD_DERIVED].first = rewrites ? rewrites[0].first_id : NO_NUMBER;
    for (size_t i = 0; ok && tables[i]; i++)
        if (rewrites && (rewrites[i].is_current || rewrites[i].first_id != NO_NUMBER))
            ok = rewrites[i].is_current || write_rows(w, tables[i], &rows[i], rewrites[i].first_id, true);
        else if (!w->is_summary || !is_event_table(tables[i]))
            ok = write_with_new_ids(w, tables[i], &rows[i], !i && tables[1] ? RECORD_DERIVED : NOT_REFERRED_TO);
    return ok;
}
