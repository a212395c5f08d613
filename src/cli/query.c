/* tsdb query */
#include <unistd.h>

#include "base/input.h"
#include "cli/printing.h"
#include "session/sql/functions.h"
#include "session/sql/read_only.h"
#include "session/summary.h"

enum { BATCH_ROWS = 2000 };

static bool read_sql(const Call *call, Buffer *sql, Error *error) {
    if (call->operands.count && strcmp(call->operands.items[0], "-") != 0) {
        buffer_add_string(sql, call->operands.items[0]);
        return true;
    }
    if (!call->operands.count && isatty(STDIN_FILENO))
        return fail_usage(error, "query needs SQL, as an argument or on standard input");
    Input input;
    bool ok = input_open(&input, "-", (ReadObserver){0}, error);
    if (ok && input_read(&input, sql, MAX_TOKEN_BYTES) == MAX_TOKEN_BYTES)
        ok = fail(error, "the SQL is " TOO_LONG);
    if (ok && input.error.kind)
        ok = fail_as(error, ERROR_FAILED, 0, "standard input: %s", input.error.message);
    input_close(&input);
    return ok;
}

static bool print_result(Printing *printing, Query *query, Error *error) {
    Printer printer = {.sink = &printing->sink, .style = printing->style};
    while (!query->done && !query->error.kind && sink_flush(&printing->sink)) {
        Table batch = {0};
        query_fill(query, &batch, BATCH_ROWS);
        printer_add(&printer, &batch);
        table_free(&batch);
    }
    printer_finish(&printer);
    return query_finish(query, error);
}

static bool print_results(Printing *printing, Error *error) {
    Buffer sql = {0};
    bool ok = read_sql(printing->call, &sql, error) && session_add_functions(&printing->session, error), any = false;
    Buffer remark = {0};
    ok = ok && remark_on_summaries(&printing->session, buffer_string(&sql), &remark, error);
    say_lines(buffer_text(&remark));
    buffer_free(&remark);
    for (const char *rest = buffer_string(&sql); ok && *rest;) {
        Query query;
        ok = query_read_only(&printing->session, &rest, &query, error);
        if (!ok || !query.statement)
            continue;
        buffer_add_string(&printing->sink.text, any ? "\n" : "");
        any = true;
        ok = print_result(printing, &query, error);
    }
    buffer_free(&sql);
    return ok && (any || fail_usage(error, "the SQL holds no statement"));
}

static bool run_query(Call *call, Error *error) {
    return print_from_session(call, READS_EVERYTHING, NULL, print_results, error);
}

const Command query_command = {
    .name = "query",
    .operands = "[SQL]",
    .summary = "run read-only SQL on the session",
    .description = "Runs SQL, given as an argument or on standard input, without changing the session.\n"
                   "It adds median(X), which averages the two middle values, and percentile(X, P), which is\n"
                   "nearest-rank for P from 0 to 100. In the sqlite3 shell, .schema describes every column.",
    .examples = "tsdb query 'SELECT name, gpu_time_us FROM ops ORDER BY 2 DESC LIMIT 5'\n"
                "tsdb query 'SELECT kernel_name, percentile(duration_us, 99) FROM launches GROUP BY 1'\n"
                "tsdb query --format csv -o threads.csv < threads.sql",
    .max_operands = 1,
    .operand_kind = OPERANDS_OTHER,
    .run = run_query,
    .options = {FILTER_OPTIONS, FORMAT_OPTION(TEXT_FORMATS), OUTPUT_OPTION},
};
