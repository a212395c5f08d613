/* tsdb compare */

#include "cli/cli.h"
#include "cli/comparing.h"
#include "cli/printing.h"
#include "output/comparison_text.h"
#include "output/comparison_words.h"
#include "output/gate_words.h"
#include "output/html/pages.h"

/* Whoever reads the log of a build hears of the gate, wherever the comparison itself went. */
static void close_gate(Printing *printing, const Comparison *comparison) {
    Call *call = printing->call;
    GateOutcome outcome = comparison->gate.outcome;
    int status = outcome == GATE_FAILED                                    ? STATUS_SLOWER
                 : outcome == GATE_INCONCLUSIVE && call->fail_inconclusive ? STATUS_INCONCLUSIVE
                                                                           : STATUS_DONE;
    call->status = status && call->status != STATUS_SLOWER ? status : call->status;
    Buffer line = {0};
    add_gate(&line, STYLE_TABLE, comparison);
    if (status || (outcome == GATE_INCONCLUSIVE && (call->output || !style_is_for_people(printing->style))))
        say("%s", buffer_string(&line));
    buffer_free(&line);
}

static bool print_change_to(Printing *printing, const char *other, Error *error) {
    Call *call = printing->call;
    Comparison comparison = {.options = comparing_options(call)};
    bool ok = compare(&printing->session, call->operands.items[BASE], other, &comparison, error);
    if (ok && printing->style == STYLE_HTML)
        ok = print_comparison_page(&printing->sink, &printing->session, &comparison, call->top, error);
    else if (ok && call->summary)
        print_comparison_summary(&printing->sink, &comparison, call->top);
    else if (ok)
        print_comparison(&printing->sink, printing->style, &comparison, call->top);
    if (ok) {
        sink_write_out(&printing->sink);
        for (Index i = 0; i < comparison.remarks.count; i++)
            say("%s", comparison.remarks.items[i]);
        close_gate(printing, &comparison);
    }
    comparison_free(&comparison);
    return ok;
}

/* A recording may have several runs to hold against its first. */
static bool print_changes(Printing *printing, Error *error) {
    const Words *runs = &printing->call->operands;
    bool ok = true;
    for (Index i = NEW; ok && i < runs->count; i++) {
        buffer_add_string(&printing->sink.text, i > NEW ? "\n" : "");
        ok = print_change_to(printing, runs->items[i], error);
    }
    return ok;
}

bool check_comparing_usage(const Call *call, Error *error) {
    if (call->fail_inconclusive && isnan(call->fail_above))
        return fail_usage(error, "--fail-inconclusive goes with --fail-above");
    return !call->summary || style_named(call->format) == STYLE_JSON ||
           fail_usage(error, "--summary goes with --format json");
}

static bool run_compare(Call *call, Error *error) {
    return check_comparing_usage(call, error) && print_from_session(call, READS_REPEATS, NULL, print_changes, error);
}

const Command compare_command = {
    .name = "compare",
    .operands = "BASE NEW",
    .summary = "tell what got slower between two runs, whether it is real, and why",
    .description = "Compares two layers or runs. Where a name is both, the run wins; layer:NAME picks the layer.\n"
                   "With two or more repeats a side, each name's total and typical cost get Welch's t-test, corrected\n"
                   "for testing many names, and the three that grew most get the blame. With one, the differences\n"
                   "are untested. --fail-above says failed, passed, or inconclusive if the repeats cannot tell.",

    .examples = "tsdb compare main branch\n"
                "tsdb compare main branch --per step --fail-above 5 --format markdown -o comment.md\n"
                "tsdb compare before after --kind kernel --top 20\n"
                "tsdb compare before after --callers malloc",
    .min_operands = 2,
    .max_operands = 2,
    .operand_kind = OPERANDS_LAYERS_OR_RUNS,
    .run = run_compare,
    .options =
        {
            COMPARING_OPTIONS,
            ANSWER_OPTIONS,
        },
};
