#include "session/sql/read_only.h"

/* Statements that SQLite counts as read-only although they open files or change settings. */
static int authorize(void *unused, int action, const char *name, const char *value, const char *database,
                     const char *view) {
    (void)unused, (void)database, (void)view;
    Text pragma = text_of(name);
    if (action == SQLITE_PRAGMA && value)
        return text_contains_ignoring_case(pragma, "info") || text_contains_ignoring_case(pragma, "_list") ||
                       text_is_ignoring_case(text_from(pragma, text_find_last_byte(pragma, '_')), "_check")
                   ? SQLITE_OK
                   : SQLITE_DENY;
    return action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_TRANSACTION ||
                   action == SQLITE_SAVEPOINT
               ? SQLITE_DENY
               : SQLITE_OK;
}

bool query_read_only(Session *session, const char **sql, Query *query, Error *error) {
    sqlite3_stmt *statement = NULL;
    sqlite3_set_authorizer(session->db, authorize, NULL);
    int status = sqlite3_prepare_v2(session->db, *sql, -1, &statement, sql);
    *query = query_adopt(session, statement);
    if (status == SQLITE_OK && sqlite3_stmt_readonly(statement))
        return true;
    if (status == SQLITE_OK || status == SQLITE_AUTH)
        error_set(error, ERROR_FAILED, 0, "query is read-only; to change the session, open it in the sqlite3 shell");
    else if (status == SQLITE_ERROR)
        error_set(error, ERROR_FAILED, 0, "SQL error: %s", sqlite3_errmsg(session->db));
    else
        session_fail(session, error);
    sqlite3_finalize(statement);
    return false;
}
