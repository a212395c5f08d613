#include "session/upkeep/triggers.h"

#include "session/sql/query.h"

enum { TRIGGER_VIEW, TRIGGER_NAME, TRIGGER_SQL };

/* A comment that no user would write marks where INSTEAD OF stood. */
#define STAND_IN "BEFORE /* tsdb: instead of */"

bool triggers_save(Session *session, const char *view, Table *triggers, Error *error) {
    return session_table(
        session,
        "SELECT tbl_name, name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name COLLATE NOCASE IN ("
        " SELECT name FROM sqlite_master WHERE type = 'view' AND name = coalesce(?1, name) COLLATE NOCASE)",
        CELLS(cell_string(view)), triggers, error);
}

bool triggers_restore(Session *session, const Table *triggers, Error *error) {
    bool ok = true;
    for (Index row = 0; ok && row < table_row_count(triggers); row++) {
        Cell view = table_cell(triggers, row, TRIGGER_VIEW), name = table_cell(triggers, row, TRIGGER_NAME);
        Text sql = table_cell(triggers, row, TRIGGER_SQL).text;
        int64_t has_view; /* Missing if the trigger is there. */
        ok = session_integer(
                 session,
                 "SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE type = 'view' AND name = ?1 COLLATE NOCASE)"
                 " WHERE ?2 NOT IN (SELECT name FROM sqlite_master WHERE type = 'trigger')",
                 CELLS(view, name), &has_view, error) &&
             (has_view != 1 || session_runf(session, error, "%.*s", (int)sql.length, sql.bytes));
        if (ok && has_view == 0)
            buffer_printf(&session->news,
                          "tsdb no longer has the view %.*s, so your trigger on it is gone. It was:\n%.*s\n",
                          QUOTED(view.text), (int)sql.length, sql.bytes);
    }
    return ok;
}

/* The length of the words INSTEAD OF, if `text` opens with them; else 0. */
static size_t instead_of_length(Text text) {
    Text rest = text;
    bool found =
        text_is_ignoring_case(text_take_word(&rest), "instead") && text_is_ignoring_case(text_take_word(&rest), "of");
    return found ? text.length - rest.length : 0;
}

bool triggers_put_on_tables(Session *session, const Table *triggers, Error *error) {
    bool ok = true;
    for (Index row = 0; ok && row < table_row_count(triggers); row++) {
        Text sql = table_cell(triggers, row, TRIGGER_SQL).text;
        size_t at = strlen("CREATE TRIGGER ") + table_cell(triggers, row, TRIGGER_NAME).text.length;
        while (at < sql.length && !instead_of_length(text_from(sql, at)))
            at++;
        Text rest = text_from(sql, at + instead_of_length(text_from(sql, at)));
        ok = session_runf(session, error, "%.*s " STAND_IN " %.*s", (int)at, sql.bytes, (int)rest.length, rest.bytes);
    }
    return ok;
}

bool triggers_take_from_table(Session *session, const char *table, Table *triggers, Error *error) {
    table_free(triggers);
    *triggers = (Table){0};
    return session_table(session,
                         "SELECT tbl_name, name, replace(sql, '" STAND_IN
                         "', 'INSTEAD OF') FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ?1",
                         CELLS(cell_string(table)), triggers, error);
}
