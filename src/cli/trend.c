/* tsdb trend */
#include "cli/cli.h"
#include "cli/comparing.h"
#include "cli/printing.h"
#include "output/html/pages.h"
#include "output/trend_text.h"
#include "session/placing/history.h"

static void say_results(Call *call, Style style, const Trend *trend) {
    Text gap = buffer_text(&trend->versions.cause);
    if (gap.length && (call->output || !style_is_for_people(style)))
        say("Inconclusive where the versions meet: %.*s", (int)gap.length, gap.bytes);
    call->status = gap.length && call->fail_inconclusive ? STATUS_INCONCLUSIVE : STATUS_DONE;
    for (Index shift = 0; shift < trend->shifts.count; shift++) {
        const Comparison *comparison = &trend->shifts.items[shift].comparison;
        const char *run = trend->runs.items[trend->shifts.items[shift].run].name;
        bool fails = false;
        for (Index i = 0; i < comparison->remarks.count; i++)
            say("at %s: %s", run, comparison->remarks.items[i]);
        for (Index i = 0; i < comparison->changes.count; i++)
            fails |= still_fails(trend, shift, &comparison->changes.items[i]);
        if (!fails)
            continue;
        say("--fail-above %g tripped by the change at %s", call->fail_above, run);
        call->status = STATUS_SLOWER;
    }
}

static bool print_history(Printing *printing, Error *error) {
    Call *call = printing->call;
    Table all = {0};
    VECTOR(char *) names = {0};
    bool ok = call->operands.count || history_runs(&printing->session, &all, error);
    for (Index i = 0; i < call->operands.count + table_row_count(&all); i++)
        PUSH(names, copy_text(call->operands.count ? text_of(call->operands.items[i]) : table_cell(&all, i, 0).text));
    Index first = 0;
    while (call->since && first < names.count && strcmp(names.items[first], call->since) != 0)
        first++;
    ok = ok && (first < names.count || !call->since ||
                fail(error, "--since names %s, which is none of the runs; `tsdb layers` lists them", call->since));
    ok = ok &&
         (names.count > 1 || call->since ||
          fail(error, "a trend needs several runs; `tsdb import --run-by-folder DIR` makes one of each folder in DIR"));
    Trend trend = {0};
    CompareOptions options = comparing_options(call);
    ok = ok && find_trend(&printing->session, (const char *const *)names.items + first, names.count - first, &options,
                          &trend, error);
    if (ok && printing->style == STYLE_HTML)
        ok = print_trend_page(&printing->sink, &printing->session, &trend, error);
    else if (ok && call->summary)
        print_trend_summary(&printing->sink, &trend);
    else if (ok)
        print_trend(&printing->sink, printing->style, &trend);
    if (ok) {
        sink_write_out(&printing->sink);
        say_results(call, printing->style, &trend);
    }
    trend_free(&trend);
    for (Index i = 0; i < names.count; i++)
        free(names.items[i]);
    free(names.items);
    table_free(&all);
    return ok;
}

static bool run_trend(Call *call, Error *error) {
    if (call->summary && style_named(call->format) != STYLE_JSON)
        return fail_usage(error, "--summary goes with --format json");
    return print_from_session(call, READS_REPEATS, NULL, print_history, error);
}

const Command trend_command = {
    .name = "trend",
    .operands = "[RUN...]",
    .summary = "find where in a history of runs the costs changed, and why",
    .description = "Takes the runs in the order given, or else of history. Draws each headline, finds where a level\n"
                   "changed for good, and blames each change as compare does. One repeat a run is enough.\n"
                   "--fail-above passes over a change that a later one took back.",
    .examples = "tsdb trend --per step --fail-above 5\n"
                "tsdb trend v1 v2 v3 v4 v5 v6 --kind kernel --format json",
    .max_operands = NO_INDEX,
    .operand_kind = OPERANDS_LAYERS_OR_RUNS,
    .run = run_trend,
    .options = {COMPARING_OPTIONS,
                {"fail-inconclusive", 0, VALUE_NONE, NULL, FIELD(fail_inconclusive),
                 "exit with 4 if different versions of tsdb read the runs"},
                {"since", 0, VALUE_TEXT, "RUN", FIELD(since),
                 "start at this run, so that a change accepted there no longer fails"},
                {"summary", 0, VALUE_NONE, NULL, FIELD(summary),
                 "JSON: an object with the sentences, the gate and the warnings too"},
                FILTER_OPTIONS,
                FORMAT_OPTION(TEXT_FORMATS "|html"),
                OUTPUT_OPTION},
};
