/* What compare, record and trend share. */
#ifndef TSDB_CLI_COMPARING_H
#define TSDB_CLI_COMPARING_H

#include "analysis/comparing/compare.h"
#include "cli/command.h"
#include "cli/narrowing.h"

// clang-format off
#define COMPARING_OPTIONS \
    {"kind", 0, VALUE_CHOICE, KIND_CHOICES, FIELD(kind), "only this kind of cost"}, \
    {"per", 0, VALUE_CHOICE, "step|second|frame|command-buffer", FIELD(per), "divide totals by each capture's length"}, \
    {"fail-above", 0, VALUE_NUMBER, "PERCENT", FIELD(fail_above), "exit with 3 if anything is slower by more than this"}, \
    {"min-share", 0, VALUE_NUMBER, "PERCENT", FIELD(min_share), "names below this share of their kind never fail (default: 0.1)"}, \
    {"metric", 0, VALUE_TEXT, "NAME", FIELD(metric), "the metric for stacks; the view metrics lists them"}
/* What record shares with compare alone. */
#define ANSWER_OPTIONS \
    {"fail-inconclusive", 0, VALUE_NONE, NULL, FIELD(fail_inconclusive), "exit with 4 if the repeats cannot rule that out"}, \
    {"top", 0, VALUE_COUNT, "N", FIELD(top), "how many rows of each kind (default: 5; all in CSV and JSON)"}, \
    {"summary", 0, VALUE_NONE, NULL, FIELD(summary), "JSON: an object with the lead sentence, the gate and the warnings too"}, \
    DRILL_OPTIONS, FILTER_OPTIONS, FORMAT_OPTION(TEXT_FORMATS "|html"), OUTPUT_OPTION
// clang-format on

/* For the options of ANSWER_OPTIONS. */
bool check_comparing_usage(const Call *call, Error *error);

static inline CompareOptions comparing_options(const Call *call) {
    const double usual_min_share = 0.1;
    return (CompareOptions){.kind = call->kind,
                            .per = call->per,

                            .metric = call->metric,
                            .drill = call->drill,

                            .fail_above = call->fail_above,
                            .min_share = isnan(call->min_share) ? usual_min_share : call->min_share};
}

#endif
