#include "session/sql/functions.h"

#include "base/cell.h"
#include "base/sort.h"

typedef struct {
    VECTOR(Cell) values;
    double percent;
} Collected;

static bool is_number(sqlite3_value *value) {
    int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static void collect(sqlite3_context *context, int count, sqlite3_value **arguments) {
    Collected *collected = sqlite3_aggregate_context(context, sizeof *collected);
    if (!collected) {
        sqlite3_result_error_nomem(context);
        return;
    }
    collected->percent = count > 1 && is_number(arguments[1]) ? sqlite3_value_double(arguments[1]) : -1;
    if (count > 1 && !(collected->percent >= 0 && collected->percent <= 100))
        sqlite3_result_error(context, "percentile(X, P) needs a P from 0 to 100", -1);
    else if (sqlite3_value_numeric_type(arguments[0]) == SQLITE_INTEGER)
        PUSH(collected->values, (Cell){.type = CELL_INTEGER, .integer = sqlite3_value_int64(arguments[0])});
    else if (is_number(arguments[0]))
        PUSH(collected->values, cell_real(sqlite3_value_double(arguments[0])));
    else if (sqlite3_value_type(arguments[0]) != SQLITE_NULL)
        sqlite3_result_error(context, "median and percentile need numbers", -1);
}

/* Integers are compared as integers, since times have too many digits for a double. */
static int ascending(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Cell *a = first, *b = second;
    return a->type == CELL_INTEGER && b->type == CELL_INTEGER ? ORDER(a->integer, b->integer)
                                                              : ORDER(cell_number(*a), cell_number(*b));
}

static void finish(sqlite3_context *context) {
    Collected *collected = sqlite3_aggregate_context(context, 0);
    if (!collected || !collected->values.count)
        return;
    SORT(collected->values, ascending, NULL);
    Index count = collected->values.count;
    Index low = (count - 1) / 2, high = count / 2;
    if (collected->percent >= 0) /* The small allowance keeps 99.9% of 1,000 from rounding up to rank 1,000. */
        low = high = (Index)fmin(count, fmax(1, ceil(collected->percent * count / 100 * (1 - 1e-14)))) - 1;
    const Cell *values = collected->values.items;
    if (low == high && values[low].type == CELL_INTEGER)
        sqlite3_result_int64(context, values[low].integer);
    else
        sqlite3_result_double(context, cell_number(values[low]) / 2 + cell_number(values[high]) / 2);
    free(collected->values.items);
}

bool session_add_functions(Session *session, Error *error) {
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    return (sqlite3_create_function(session->db, "median", 1, flags, NULL, NULL, collect, finish) == SQLITE_OK &&
            sqlite3_create_function(session->db, "percentile", 2, flags, NULL, NULL, collect, finish) == SQLITE_OK) ||
           session_fail(session, error);
}
