#include "output/comparison_words.h"

#include "base/json.h"
#include "base/utf8.h"
#include "output/columns.h"
#include "output/readable.h"

enum { NAME_WIDTH = 70, NAMES_WIDTH = 140, LONGEST_NAME_BYTES = 4000, MOST_MOVES = 3 };

/* Without repeats, a change of this size is worth telling. */
#define CLEAR_PERCENT 10
#define SMALL_PART 0.2

static void add_names(Buffer *out, Style style, Text name, size_t width) {
    Buffer printable = {0}, shortened = {0};
    add_printable(&printable, utf8_cut(name, LONGEST_NAME_BYTES));
    add_shortened(&shortened, buffer_text(&printable), width);
    if (style == STYLE_MARKDOWN)
        add_code_span(out, buffer_text(&shortened), false);
    else
        buffer_add(out, buffer_text(&shortened));
    buffer_free(&printable);
    buffer_free(&shortened);
}

void add_name(Buffer *out, Style style, Text name) {
    add_names(out, style, name, NAME_WIDTH);
}

void print_finding(Sink *sink, Style style, Buffer *sentence) {
    if (sentence->length && style == STYLE_MARKDOWN)
        buffer_printf(&sink->text, "%s%s\n", text_ends(buffer_text(&sink->text), "\n\n") ? "" : "\n",
                      buffer_string(sentence));
    else if (sentence->length)
        print_paragraph(sink, style, buffer_text(sentence));
    sentence->length = 0;
}

static void add_cost(Buffer *out, const Comparison *comparison, const Change *change, double amount, bool says_unit) {
    Text unit = change_unit(comparison, change);
    add_amount(out, amount, unit);
    if (says_unit && text_is(unit, "samples"))
        buffer_add_string(out, " samples");
}

static void add_from_to(Buffer *out, const Comparison *comparison, const Change *change,
                        const double amounts[SIDE_COUNT]) {
    add_cost(out, comparison, change, amounts[BASE], false);
    buffer_add_string(out, " to ");
    add_cost(out, comparison, change, amounts[NEW], true);
    if (amounts[BASE] > 0)
        buffer_printf(out, " (%+.1f%%)", 100 * (amounts[NEW] - amounts[BASE]) / amounts[BASE]);
}

static void add_span(Buffer *out, const Comparison *comparison, const Change *change, Measure measure) {
    add_from_to(out, comparison, change, change->tests[measure].estimate);
    buffer_add_string(out, mean_disagrees(&change->tests[measure]) ? " in the typical run" : "");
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
    if (text_is(text_of(comparison->options.per), "second") && !change_is_mean(change))
        return is_worse ? "busier" : "less busy";
    return is_worse ? "slower" : "faster";
}

void add_verdict_words(Buffer *out, const Comparison *comparison, const Change *change, bool fails) {
    const Side *sides = comparison->sides;
    bool has_moved = change->replaces == NO_INDEX && change->verdict <= VERDICT_FASTER;
    buffer_add_string(out, has_moved ? worse_or_better(comparison, change, change->verdict == VERDICT_SLOWER)
                                     : verdict_name(change));
    buffer_add_string(out, !has_moved                              ? ""
                           : change->basis == TYPICAL              ? " typically"
                           : change->basis == OWN                  ? " by itself"
                           : mean_disagrees(&change->tests[TOTAL]) ? " in most runs"
                                                                   : "");
    for (int side = 0; side < SIDE_COUNT; side++)
        if (change->verdict != VERDICT_MOVED && !change->present[!side] && change->present[side] < sides[side].repeats)
            buffer_printf(out, " in %u of %u repeats", change->present[side], sides[side].repeats);
    buffer_add_string(out, fails ? ", FAILS" : "");
}

static int weight_of_news(const Change *change) {
    return change->nature == NATURE_LENGTH ? -1
           : change->fails                 ? 3
           : change->verdict == VERDICT_SLOWER || (change->verdict == VERDICT_ADDED && change->matters)
               ? 2
               : change->verdict == VERDICT_FASTER;
}

/* Whether the wall time grew, and the time on the CPU by far less. */
static bool waits_longer(const Comparison *comparison, const Change *wall) {
    const Change *work = find_headline(comparison, NATURE_WORK);
    if (!wall || !work ||
        (wall->verdict != VERDICT_SLOWER &&
         !(wall->verdict == VERDICT_UNTESTED && change_percent(wall, TOTAL) > CLEAR_PERCENT)))
        return false;
    bool is_time = text_is(change_unit(comparison, work), "ns");
    return (is_time ? change_delta(work) / change_delta(wall)
                    : change_percent(work, TOTAL) / change_percent(wall, TOTAL)) < SMALL_PART &&
           (work->verdict == VERDICT_UNTESTED ? change_percent(work, TOTAL) < CLEAR_PERCENT
                                              : work->verdict != VERDICT_SLOWER);
}

/* Shorter steps or frames are faster, whatever else grew. */
const Change *leading_headline(const Comparison *comparison) {
    const Change *lead = NULL, *wall = find_headline(comparison, NATURE_WALL);
    for (Index i = 0; i < comparison->changes.count && comparison->changes.items[i].kind == KIND_HEADLINE; i++)
        if (!lead || (weight_of_news(&comparison->changes.items[i]) > weight_of_news(lead) &&
                      !(change_is_mean(lead) && lead->verdict == VERDICT_FASTER)))
            lead = &comparison->changes.items[i];
    if (!lead || !wall)
        return lead;
    /* The step time leaves out the first step, where much of the cause may lie. */
    const Change *culprit = find_blamed(comparison, 1);
    bool holds_cause = change_is_mean(lead) && comparison->options.per && culprit && weight_of_news(wall) >= 2 &&
                       change_delta(lead) < (1 - SMALL_PART) * culprit->guilt &&
                       change_delta(wall) > change_delta(lead);
    return holds_cause || (lead->nature == NATURE_WORK && waits_longer(comparison, wall)) ? wall : lead;
}

static bool has_kind(const Comparison *comparison, Index kind) {
    for (Index i = 0; i < comparison->changes.count; i++)
        if (comparison->changes.items[i].kind == kind)
            return true;
    return false;
}

static void add_verdict(Buffer *out, Style style, const Comparison *comparison, const Change *lead) {
    const Test *test = &lead->tests[lead->basis];
    double growth = change_growth(lead, lead->basis);
    bool is_size = text_is(change_unit(comparison, lead), "bytes");
    bool is_sure = weight_of_news(lead) > 0 && lead->verdict != VERDICT_UNTESTED;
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
    if (!mean_disagrees(test))
        return;
    buffer_add_string(out, " But a few runs are far from the rest, and the mean went from ");
    add_from_to(out, comparison, lead, test->mean);
    buffer_add_byte(out, '.');
}

static void add_text(Buffer *out, Style style, const Comparison *comparison, const char *before, Index text) {
    if (text == NO_INDEX)
        return;
    buffer_add_string(out, before);
    Text names = comparison_text(comparison, text);
    Buffer brief = {0};
    if (names.length > NAME_WIDTH)
        add_without_template_arguments(&brief, names);
    add_names(out, style, brief.length ? buffer_text(&brief) : names, NAMES_WIDTH);
    buffer_free(&brief);
}

static void add_chief_cause(Buffer *out, Style style, const Comparison *comparison, const Change *change, bool is_worse,
                            bool follows_mean) {
    buffer_add_string(out, is_worse ? " The chief cause is " : " But ");
    add_name(out, style, change_name(comparison, change));
    buffer_printf(out, "%s %s ", is_worse ? ", which" : "", change->kind == KIND_WAIT ? "waits" : "costs");
    add_cost(out, comparison, change, change->guilt, true);
    buffer_printf(out, " more%s%s",
                  comparison->options.per ? " a "
                  : follows_mean          ? " over the capture"
                                          : "",
                  comparison->options.per ? comparison->options.per : "");
    add_text(out, style, comparison, ", through ", change->through);
    buffer_add_byte(out, '.');
}

void add_outcome(Buffer *out, Style style, const Comparison *comparison) {
    const Change *lead = leading_headline(comparison), *culprit = find_blamed(comparison, 1);
    if (!lead && comparison->versions.left_out.count)
        buffer_add_string(out, "The sides have no headline figure that their versions of tsdb read alike.");
    if (!lead)
        return;
    if (comparison->is_blind) {
        buffer_printf(
            out,
            "These captures cannot say which side is faster: all are windows of %g s, and hold no steps to count. In them, ",
            comparison->window_seconds);
        add_movement(out, style, comparison, lead);
        buffer_add_byte(out, '.');
        return;
    }
    add_verdict(out, style, comparison, lead);
    if (lead->nature == NATURE_WALL && waits_longer(comparison, lead))
        buffer_printf(
            out, " CPU time did not grow, so it waits longer.%s",
            has_kind(comparison, KIND_WAIT)
                ? ""
                : " To see where, record its waits too: perf record --off-cpu, or perf record -g -e cpu-clock -e sched:sched_switch --switch-events and then perf script --show-switch-events.");
    if (culprit)
        add_chief_cause(out, style, comparison, culprit,
                        weight_of_news(lead) >= 2 || (lead->verdict == VERDICT_UNTESTED && change_delta(lead) > 0),
                        change_is_mean(lead));
}

static void add_blamed(Buffer *out, Style style, const Comparison *comparison, const Change *change) {
    bool is_typical = change->blamed_by == TYPICAL && change_growth(change, TYPICAL) != change_growth(change, TOTAL);
    bool is_own = change->blamed_by == OWN && change->moved_from == NO_INDEX &&
                  change_growth(change, OWN) != change_growth(change, TOTAL);
    buffer_printf(out, "%d. ", change->blame);
    add_name(out, style, change_name(comparison, change));
    buffer_printf(out, " (%s): %s", comparison->kinds.items[change->kind].name,
                  is_typical                   ? "typically "
                  : !is_own                    ? ""
                  : change->kind == KIND_FRAME ? "outside ops, "
                                               : "its own share, ");
    add_span(out, comparison, change, change->blamed_by);
    add_text(out, style, comparison, ", through ", change->through);
    add_text(out, style, comparison, kind_is_walked(change->kind) ? "; under " : "; in ", change->path);
    add_text(out, style, comparison, change->moved_to == NO_INDEX ? "; counted with " : "; it left the thread ",
             change->moved_from);
    if (change->structure != NO_INDEX || change->replaces != NO_INDEX)
        add_text(out, style, comparison, change->structure != NO_INDEX ? "; " : "; replaces ",
                 change->structure != NO_INDEX ? change->structure : change->replaces);
    else if (change->cause && change->blamed_by != OWN)
        buffer_printf(out, "; %s", change->cause);
    buffer_add_byte(out, '.');
}

/* Whether anything got slower that a name could be blamed for. *step is a step whose own time did. */
static bool has_worsened(const Comparison *comparison, const Change **step) {
    bool has = false;
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        bool is_worse = change->fails ||
                        (change->verdict == VERDICT_SLOWER && change->matters && counts_on_its_own(comparison, change));
        *step = is_worse && change->nature == NATURE_STEP ? change : *step;
        has |= is_worse && (change->fails || change->kind == KIND_HEADLINE || change->nature == NATURE_STEP);
    }
    return has;
}

/* What keeps the blame from being better, and how to record so that it is. */
static void add_advice(Buffer *out, const Comparison *comparison) {
    const Change *step = NULL, *lead = leading_headline(comparison);
    bool is_broken = false, is_unblamed = has_worsened(comparison, &step) && !find_blamed(comparison, 1);
    for (int place = 1; place <= BLAMED; place++)
        is_broken |= find_blamed(comparison, place) && find_blamed(comparison, place)->is_broken;
    if (is_broken)
        buffer_add_string(
            out,
            "The stacks break inside a library, so they do not show which of the program's functions calls it. "
            "Record with perf record --call-graph dwarf, or build everything with -fno-omit-frame-pointer; and keep the symbols.");
    else if (step && !has_kind(comparison, KIND_FRAME))
        buffer_add_string(
            out,
            "The time between ops grew, and the trace has no Python function to blame for it. Record with with_stack=True.");
    else if (is_unblamed && !(lead && lead->nature == NATURE_WALL && waits_longer(comparison, lead)) &&
             !comparison->options.kind)
        buffer_add_string(out, comparison->tested ? "No name can be blamed: none grew clearly by itself."
                                                  : "No name can be blamed without repeats.");
}

bool is_notable_move(const Comparison *comparison, const Change *change) {
    bool follows_another = kind_is_leaf(change->kind) || change->kind == KIND_THREAD || change->kind == KIND_KERNEL;
    return change->moved_from != NO_INDEX && !repeats_an_op(comparison, change) &&
           (!follows_another || comparison->options.kind) &&
           change->tests[OWN].mean[NEW] >= SMALL_PART * SMALL_PART * change->whole;
}

static void add_moves(Buffer *out, Style style, const Comparison *comparison) {
    int told = 0;
    for (Index i = 0; i < comparison->changes.count && told < MOST_MOVES; i++) {
        const Change *change = &comparison->changes.items[i];
        if (change->verdict != VERDICT_MOVED || !is_notable_move(comparison, change))
            continue;
        buffer_add_string(out, told++ ? "; " : "Only moved: ");
        add_name(out, style, change_name(comparison, change));
        add_text(out, style, comparison, change->moved_to != NO_INDEX ? " went from the thread " : " took over from ",
                 change->moved_from);
        add_text(out, style, comparison, " to ", change->moved_to);
    }
    buffer_add_string(out, told ? "." : "");
}

void add_blame_line(Buffer *out, Style style, const Comparison *comparison, int line) {
    const Change *blamed = line < BLAMED ? find_blamed(comparison, line + 1) : NULL;
    if (blamed)
        add_blamed(out, style, comparison, blamed);
    else if (line == BLAMED)
        add_advice(out, comparison);
    else if (line > BLAMED)
        add_moves(out, style, comparison);
}

void print_blame(Sink *sink, Style style, const Comparison *comparison) {
    Buffer text = {0};
    buffer_add_string(&text, find_blamed(comparison, 1) ? "Most to blame:" : "");
    print_finding(sink, style, &text);
    for (int line = 0; line < BLAME_LINES; line++) {
        add_blame_line(&text, style, comparison, line);
        print_finding(sink, style, &text);
    }
    buffer_free(&text);
}

void print_remarks(Sink *sink, Style style, const Comparison *comparison) {
    for (Index i = 0; style == STYLE_MARKDOWN && i < comparison->remarks.count; i++) {
        buffer_add_byte(&sink->text, '\n');
        print_paragraph(sink, style, text_of(comparison->remarks.items[i]));
    }
}

void json_add_blame(Buffer *out, const Comparison *comparison) {
    Buffer text = {0};
    json_add_key(out, "blame");
    buffer_add_byte(out, '[');
    for (int line = 0; line < BLAME_LINES; line++, text.length = 0) {
        add_blame_line(&text, STYLE_TABLE, comparison, line);
        if (!text.length)
            continue;
        json_separate(out);
        json_add_string(out, buffer_text(&text));
    }
    buffer_add_string(out, "],\"warnings\":[");
    for (Index i = 0; i < comparison->remarks.count; i++) {
        json_separate(out);
        json_add_string(out, text_of(comparison->remarks.items[i]));
    }
    buffer_add_byte(out, ']');
    buffer_free(&text);
}
