/* tsdb compare */

#include "base/utf8.h"
#include "cli/cli.h"
#include "cli/printing.h"
#include "output/comparison_text.h"
#include "output/html/pages.h"

#define DEFAULT_MIN_SHARE 0.1

static void say_failures(Call *call, const Comparison *comparison) {
    const Change *first = NULL;
    Index count = 0;
    for (Index i = comparison->changes.count; i-- > 0;)
        if (comparison->changes.items[i].fails) {
            first = &comparison->changes.items[i];
            count++;
        }
    if (!first)
        return;
    Text kind = text_of(comparison->kinds.items[first->kind].name), name = utf8_cut(change_name(comparison, first), 80);
    say("--fail-above %g tripped by %u change%s, such as the %.*s %.*s", call->fail_above, count, count == 1 ? "" : "s",
        QUOTED(kind), QUOTED(name));
    call->status = STATUS_SLOWER;
}

static bool print_changes(Printing *printing, Error *error) {
    Call *call = printing->call;
    CompareOptions options = {{call->operands.items[BASE], call->operands.items[NEW]},
                              call->kind,
                              call->per,
                              call->fail_above,
                              isnan(call->min_share) ? DEFAULT_MIN_SHARE : call->min_share};
    Comparison comparison;
    bool ok = compare(&printing->session, &options, &comparison, error);
    if (ok && printing->style == STYLE_HTML)
        ok = print_comparison_page(&printing->sink, &printing->session, &comparison, call->top, error);
    else if (ok)
        print_comparison(&printing->sink, printing->style, &comparison, call->top);
    if (ok) {
        sink_write_out(&printing->sink);
        for (Index i = 0; i < comparison.remarks.count; i++)
            say("%s", comparison.remarks.items[i]);
        say_failures(call, &comparison);
    }
    comparison_free(&comparison);
    return ok;
}

static bool run_compare(Call *call, Error *error) {
    return print_from_session(call, NULL, print_changes, error);
}

const Command compare_command = {
    .name = "compare",
    .operands = "BASE NEW",
    .summary = "tell what got slower between two runs, and whether it is real",
    .description = "Compares two layers or runs. Where a name is both, the run wins; layer:NAME picks the layer.\n"
                   "With two or more repeats a side, each name gets Welch's t-test, a 95% confidence interval and\n"
                   "a verdict corrected for testing many names. With one, the differences are untested.",
    .examples = "tsdb compare main branch\n"
                "tsdb compare main branch --per step --fail-above 5 --format markdown -o comment.md\n"
                "tsdb compare before after --kind kernel --top 20",
    .min_operands = 2,
    .max_operands = 2,
    .operand_kind = OPERANDS_LAYERS_OR_RUNS,
    .run = run_compare,
    .options =
        {
            {"kind", 0, VALUE_CHOICE, KIND_CHOICES, FIELD(kind), "only this kind of cost"},
            {"per", 0, VALUE_CHOICE, "step|second|frame|command-buffer", FIELD(per),
             "divide totals by each capture's length"},
            {"fail-above", 0, VALUE_NUMBER, "PERCENT", FIELD(fail_above),
             "exit with 3 if anything is slower by more than this"},
            {"min-share", 0, VALUE_NUMBER, "PERCENT", FIELD(min_share),
             "names below this share of their kind never fail (default: 0.1)"},
            {"top", 0, VALUE_COUNT, "N", FIELD(top), "how many rows of each kind (default: 5; all in CSV and JSON)"},
            FORMAT_OPTION(TEXT_FORMATS "|html"),
            OUTPUT_OPTION,
        },
};
