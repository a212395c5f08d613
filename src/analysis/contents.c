#include "analysis/contents.h"

#include <assert.h>

#include "session/sql/query.h"
#include "session/sql/sql_source.h"

bool contents_load(Session *session, int64_t layer_id, Contents *contents, Error *error) {
    *contents = (Contents){.id = layer_id};
    Query range = query_file(session, "schema/timeline/range.sql", CELLS(cell_integer(layer_id)));
    query_next(&range);
    contents->start_ns = query_integer(&range, 0);
    contents->end_ns = query_integer(&range, 1);
    contents->origin_ns = query_integer(&range, 2);
    return query_finish(&range, error) && session_table(session, "SELECT * FROM layer_contents WHERE layer_id = ?1",
                                                        CELLS(cell_integer(layer_id)), &contents->row, error);
}

void contents_free(Contents *contents) {
    table_free(&contents->row);
}

bool contents_have(const Contents *contents, Text needs) {
    assert(table_row_count(&contents->row) == 1);
    for (Text need; (need = text_take_word(&needs)).length;) {
        bool is_unwanted = text_take(&need, "!");
        if ((table_cell(&contents->row, 0, table_column_named(&contents->row, need)).integer != 0) == is_unwanted)
            return false;
    }
    return true;
}

bool layer_has(Session *session, int64_t layer_id, const char *needs, bool *has, Error *error) {
    Contents contents;
    bool ok = contents_load(session, layer_id, &contents, error);
    *has = ok && contents_have(&contents, text_of(needs));
    contents_free(&contents);
    return ok;
}
