#include "output/findings.h"

#include "base/utf8.h"
#include "output/columns.h"
#include "output/readable.h"

enum { NAME_WIDTH = 70, LONGEST_NAME_BYTES = 400 };

void add_name(Buffer *out, Style style, Text name) {
    Buffer printable = {0}, shortened = {0};
    add_printable(&printable, utf8_cut(name, LONGEST_NAME_BYTES));
    add_shortened(&shortened, buffer_text(&printable), NAME_WIDTH);
    if (style == STYLE_MARKDOWN)
        add_code_span(out, buffer_text(&shortened), false);
    else
        buffer_add(out, buffer_text(&shortened));
    buffer_free(&printable);
    buffer_free(&shortened);
}

void print_finding(Sink *sink, Style style, Buffer *sentence) {
    if (sentence->length && style == STYLE_MARKDOWN)
        buffer_printf(&sink->text, "%s%s\n", text_ends(buffer_text(&sink->text), "\n\n") ? "" : "\n",
                      buffer_string(sentence));
    else if (sentence->length)
        print_paragraph(sink, style, buffer_text(sentence));
    sentence->length = 0;
}

static void add_cost(Buffer *out, const Comparison *comparison, const Change *change, Measure measure, int side) {
    Text unit = change_unit(comparison, change);
    add_amount(out, change->tests[measure].mean[side], unit);
    if (side == NEW && text_is(unit, "samples"))
        buffer_add_string(out, " samples");
}

static void add_span(Buffer *out, const Comparison *comparison, const Change *change, Measure measure) {
    add_cost(out, comparison, change, measure, BASE);
    buffer_add_string(out, " to ");
    add_cost(out, comparison, change, measure, NEW);
    if (!isnan(change_percent(change, measure)))
        buffer_printf(out, " (%+.1f%%)", change_percent(change, measure));
}

void add_movement(Buffer *out, Style style, const Comparison *comparison, const Change *change) {
    buffer_add_string(out, change->basis == TYPICAL ? "the typical " : "");
    add_name(out, style, change_name(comparison, change));
    buffer_add_string(out, " went from ");
    add_span(out, comparison, change, change->basis);
}

const char *worse_or_better(const Comparison *comparison, const Change *change, bool is_worse) {
    if (text_is(change_unit(comparison, change), "bytes"))
        return is_worse ? "larger" : "smaller";
    return is_worse ? "slower" : "faster";
}

static int weight_of_news(const Change *change) {
    return change->fails ? 3
           : change->verdict == VERDICT_SLOWER || (change->verdict == VERDICT_ADDED && change->matters)
               ? 2
               : change->verdict == VERDICT_FASTER;
}

/* The first headline, unless a later one has more to say. Shorter steps or frames are faster, whatever else grew. */
static const Change *leading_headline(const Comparison *comparison) {
    const Change *lead = NULL;
    for (Index i = 0; i < comparison->changes.count && comparison->changes.items[i].kind == KIND_HEADLINE; i++)
        if (!lead || (weight_of_news(&comparison->changes.items[i]) > weight_of_news(lead) &&
                      !(lead->is_mean && lead->verdict == VERDICT_FASTER)))
            lead = &comparison->changes.items[i];
    return lead;
}

void add_outcome(Buffer *out, Style style, const Comparison *comparison) {
    const Change *lead = leading_headline(comparison);
    if (!lead && comparison->versions.left_out.count)
        buffer_add_string(out, "The sides have no headline figure that their versions of tsdb read alike.");
    if (!lead)
        return;
    const Test *test = &lead->tests[lead->basis];
    double growth = change_growth(lead, lead->basis);
    bool is_size = text_is(change_unit(comparison, lead), "bytes");
    bool is_sure = weight_of_news(lead) && lead->verdict != VERDICT_UNTESTED;
    add_name(out, style, text_of(comparison->sides[NEW].name));
    buffer_add_string(out, growth == 0                        ? is_size ? " is as large as " : " is as fast as "
                           : is_sure                          ? " is "
                           : lead->verdict == VERDICT_UNCLEAR ? " is not clearly "
                                                              : " looks ");
    if (growth != 0)
        buffer_printf(out, "%s than ", worse_or_better(comparison, lead, growth > 0));
    add_name(out, style, text_of(comparison->sides[BASE].name));
    buffer_add_string(out, ": ");
    add_movement(out, style, comparison, lead);
    if (!isnan(test->ci_low))
        buffer_printf(out, ". That is %s: the 95%% interval is %+.1f to %+.1f%%.",
                      is_sure                            ? "real"
                      : test->ci_low * test->ci_high > 0 ? "likely, but not sure among so many tests"
                                                         : "within the noise",
                      test->ci_low, test->ci_high);
    else
        buffer_add_string(out, comparison->tested || growth == 0 ? "." : ". Without repeats, that could be noise.");
}

void add_blamed(Buffer *out, Style style, const Comparison *comparison, int place) {
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        if (change->blame != place)
            continue;
        bool is_typical = change_growth(change, TYPICAL) != change_delta(change);
        buffer_printf(out, "%d. ", place);
        add_name(out, style, change_name(comparison, change));
        buffer_printf(out, " (%s): %s", comparison->kinds.items[change->kind].name, is_typical ? "typically " : "");
        add_span(out, comparison, change, TYPICAL);
        Index words = change->structure != NO_INDEX ? change->structure : change->replaces;
        if (words != NO_INDEX) {
            buffer_add_string(out, change->structure != NO_INDEX ? "; " : "; replaces ");
            add_name(out, style, comparison_text(comparison, words));
        } else if (change->cause) {
            buffer_printf(out, "; %s", change->cause);
        }
        buffer_add_byte(out, '.');
    }
}

void print_blame(Sink *sink, Style style, const Comparison *comparison) {
    Buffer line = {0}, heading = {0};
    for (int place = 1; place <= BLAMED; place++) {
        add_blamed(&line, style, comparison, place);
        buffer_add_string(&heading, place == 1 && line.length ? "Most to blame:" : "");
        print_finding(sink, style, &heading);
        print_finding(sink, style, &line);
    }
    buffer_free(&line);
    buffer_free(&heading);
}

static void add_doubt(Buffer *out, Style style, const Comparison *comparison) {
    const Gate *gate = &comparison->gate;
    double limit = comparison->options.fail_above;
    if (comparison->versions.cause.length) {
        buffer_add(out, buffer_text(&comparison->versions.cause));
        return;
    }
    if (!gate->reason) {
        buffer_printf(
            out, "no difference is above %g%%, but one capture cannot show the noise. Five repeats a side is good.",
            limit);
        return;
    }
    add_name(out, style, change_name(comparison, gate->reason));
    if (isnan(gate->smallest_visible)) {
        buffer_printf(out,
                      " shows in %u of %u repeats, and has no base to be measured against. More repeats would tell.",
                      gate->reason->present[NEW], comparison->sides[NEW].repeats);
        return;
    }
    buffer_printf(
        out,
        " could be %s by up to %.1f%%, against a limit of %g%%. The smallest change that these repeats could show is about %.1f%%",
        worse_or_better(comparison, gate->reason, true), gate->reason->tests[TOTAL].ci_high, limit,
        gate->smallest_visible);
    if (!isnan(gate->more_repeats))
        buffer_printf(out, "; seeing %g%% takes about %.0f more repeat%s a side", limit, gate->more_repeats,
                      gate->more_repeats > 1 ? "s" : "");
    buffer_add_byte(out, '.');
}

void add_gate(Buffer *out, Style style, const Comparison *comparison) {
    const Gate *gate = &comparison->gate;
    double limit = comparison->options.fail_above;
    if (gate->outcome == GATE_PASSED) {
        buffer_printf(out, "Passed: nothing was found slower by more than %g%%.", limit);
    } else if (gate->outcome == GATE_INCONCLUSIVE) {
        buffer_add_string(out, "Inconclusive: ");
        add_doubt(out, style, comparison);
    } else if (gate->outcome == GATE_FAILED) {
        buffer_printf(out, "FAILED: --fail-above %g tripped by %u change%s, such as the %s ", limit, gate->failures,
                      gate->failures == 1 ? "" : "s", comparison->kinds.items[gate->reason->kind].name);
        add_name(out, style, change_name(comparison, gate->reason));
        buffer_add_byte(out, '.');
    }
}
