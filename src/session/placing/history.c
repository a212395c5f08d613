#include "session/placing/history.h"

#include "session/sql/query.h"

bool history_runs(Session *session, Table *runs, Error *error) {
    return session_table(
        session,
        "SELECT run FROM layers WHERE run IS NOT NULL GROUP BY run ORDER BY min(history_place) NULLS LAST, min(id)",
        NO_CELLS, runs, error);
}

static bool find_place(Session *session, Text run, int64_t *place, Error *error) {
    return session_integer(session, "SELECT history_place FROM layers WHERE run = ?1 AND history_place IS NOT NULL",
                           CELLS(cell_text(run)), place, error);
}

bool history_place(Session *session, Text run, Text successor, int64_t *place, Error *error) {
    if (!find_place(session, run, place, error))
        return false;
    if (*place != NO_NUMBER || !run.bytes)
        return true;
    if (!find_place(session, successor, place, error))
        return false;
    if (*place == NO_NUMBER)
        return session_integer(session, "SELECT coalesce(max(history_place), 0) + 1 FROM layers", NO_CELLS, place,
                               error);
    return session_execute(session, "UPDATE layers SET history_place = history_place + 1 WHERE history_place >= ?1",
                           CELLS(cell_integer(*place)), error);
}

bool history_find_successors(Session *session, const Text *runs, Index count, Text *successors, Error *error) {
    Text successor = NO_TEXT;
    for (Index i = count; i-- > 0;) {
        int64_t layer = NO_NUMBER;
        successors[i] = successor;
        bool is_asked_already = i + 1 < count && text_equals(runs[i], runs[i + 1]);
        if (!is_asked_already &&
            !session_integer(session, "SELECT id FROM layers WHERE run = ?1", CELLS(cell_text(runs[i])), &layer, error))
            return false;
        successor = layer == NO_NUMBER ? successor : runs[i];
    }
    return true;
}
