#include "session/placing/repeats.h"

#include <inttypes.h>

#include "session/sql/sql_source.h"

static Text folder_of(Text path) {
    size_t slash = text_find_last_byte(path, '/');
    return slash == NOT_FOUND ? NO_TEXT : text_before(path, slash + 1);
}

bool choose_repeat(Session *session, const Placement *placement, int64_t *repeat, Error *error) {
    *repeat = placement->repeat;
    if (*repeat != NO_NUMBER || !placement->run.bytes)
        return true;
    Text folder = placement->rank == NO_NUMBER ? NO_TEXT : folder_of(placement->source_path);
    Cell parameters[] = {cell_text(placement->run),
                         cell_text(placement->format),
                         cell_integer(placement->rank),
                         cell_text(folder),
                         cell_text(placement->recording),
                         cell_text(placement->table_names),
                         cell_integer(placement->former_repeat),
                         cell_integer(placement->has_companions),
                         cell_text(placement->recent_repeats)};
    Query choice = query_file(session, "schema/placing/repeat.sql", (Cells){parameters, COUNT_OF(parameters)});
    query_next(&choice);
    *repeat = query_integer(&choice, 0);
    int64_t left = query_integer(&choice, 1);
    if (!query_finish(&choice, error))
        return false;
    if (left == NO_NUMBER)
        return true;
    buffer_printf(&session->news, "the ranks in %.*s moved from repeat %" PRId64 " to %" PRId64 ", to stay together\n",
                  (int)folder.length, folder.bytes, left, *repeat);
    return run_statements(session, "schema/placing/move.sql",
                          CELLS(parameters[0], parameters[1], cell_integer(left), parameters[3], cell_integer(*repeat)),
                          error);
}
