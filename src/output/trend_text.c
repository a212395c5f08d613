#include "output/trend_text.h"

#include "base/json.h"
#include "base/number.h"
#include "output/comparison_text.h"
#include "output/comparison_words.h"
#include "output/readable.h"

enum { LONGEST_LINE = 60, MOST_SHIFTS_IN_MARKDOWN = 20, MOST_MOVEMENTS = 3 };

static Cell tags_cell(const Trend *trend, Index run) {
    return cell_string(*trend->tags.items[run] ? trend->tags.items[run] : NULL);
}

static void add_row(Table *rows, const Trend *trend, Index shift, const Change *c, bool as_judged) {
    const Comparison *comparison = &trend->shifts.items[shift].comparison;
    Index run = trend->shifts.items[shift].run;
    const double *figures = as_judged ? c->tests[c->basis].estimate : c->tests[TOTAL].mean;
    Buffer verdict = {0};
    if (as_judged)
        add_verdict_words(&verdict, comparison, c, still_fails(trend, shift, c));
    else
        buffer_add_string(&verdict, verdict_name(c));
    add_cells(rows,
              CELLS(cell_string(trend->runs.items[run].name), cell_string(comparison->kinds.items[c->kind].name),
                    cell_text(change_name(comparison, c)), number_cell(figures[BASE]), number_cell(figures[NEW]),
                    cell_real(change_percent(c, as_judged ? c->basis : TOTAL)),
                    cell_real(c->tests[c->basis].p_adjusted), cell_text(comparison_text(comparison, c->structure)),
                    cell_integer(c->blame ? c->blame : NO_NUMBER), cell_text(change_unit(comparison, c)),
                    cell_text(buffer_text(&verdict)), cell_integer(still_fails(trend, shift, c)), tags_cell(trend, run),
                    cell_text(comparison_text(comparison, c->through)),
                    cell_text(comparison_text(comparison, c->path))));
    buffer_free(&verdict);
}

void trend_rows(const Trend *trend, bool as_judged, Table *rows) {
    table_add_columns(
        rows, "run kind name before after percent p_adjusted structure blame unit verdict fails tags through path");
    for (Index shift = 0; shift < trend->shifts.count; shift++) {
        const Comparison *comparison = &trend->shifts.items[shift].comparison;
        for (Index i = 0; i < comparison->changes.count; i++)
            if (is_part_of_shift(comparison, &comparison->changes.items[i]))
                add_row(rows, trend, shift, &comparison->changes.items[i], as_judged);
    }
}

/* A long history gets the mean of several runs to a character. The lowest bar is the least value, not 0. */
static void add_line(Buffer *out, const double *values, Index count, double least, double most) {
    Index width = (Index)smaller(count, LONGEST_LINE);
    for (size_t at = 0; at < width; at++) {
        double sum = 0, seen = 0;
        for (size_t run = at * count / width; run < (at + 1) * count / width; run++) {
            sum += isnan(values[run]) ? 0 : values[run];
            seen += !isnan(values[run]);
        }
        int height = seen > 0 && most > least ? (int)lround(7 * (sum / seen - least) / (most - least)) : 0;
        if (seen > 0)
            buffer_printf(out, "\xe2\x96%c", 0x81 + height); /* U+2581 to U+2588. */
        else
            buffer_add_byte(out, '.');
    }
}

static void add_series(Table *rows, const Trend *trend, const Change *change) {
    const double *values = values_of(&trend->measurements, TOTAL, change->key);
    double least = NAN, most = NAN;
    for (Index run = 0; run < trend->runs.count; run++) {
        least = fmin(least, values[run]);
        most = fmax(most, values[run]);
    }
    Buffer text = {0};
    add_line(&text, values, trend->runs.count, least, most);
    add_cells(rows, CELLS(cell_text(change_name(&trend->all, change)), cell_text(buffer_text(&text))));
    const double amounts[] = {least, most, values[trend->runs.count - 1]};
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        text.length = 0;
        if (!isnan(amounts[i]))
            add_amount(&text, amounts[i], change_unit(&trend->all, change));
        table_add(rows, text.length ? cell_text(buffer_text(&text)) : NULL_CELL);
    }
    buffer_free(&text);
}

static void print_lines(Sink *sink, Style style, const Trend *trend) {
    Table rows = {0};
    Index keys[MOST_SERIES], count = choose_series(&trend->all, &trend->measurements, keys);
    table_add_columns(&rows, "name runs least most last");
    for (Index i = 0; i < count; i++)
        add_series(&rows, trend, &trend->all.changes.items[keys[i]]);
    Printer printer = {.sink = sink, .style = style, .readable = true, .has_code = true};
    buffer_add_byte(&sink->text, '\n');
    printer_add(&printer, &rows);
    printer_finish(&printer);
    table_free(&rows);
}

void add_run_label(Buffer *out, Style style, const Trend *trend, Index run) {
    add_name(out, style, text_of(trend->runs.items[run].name));
    for (Text tags = text_of(trend->tags.items[run]), all = tags; tags.length;) {
        buffer_add_string(out, tags.length == all.length ? " (" : " ");
        add_name(out, style, text_take_word(&tags));
        buffer_add_string(out, tags.length ? "" : ")");
    }
}

static void print_tags(Sink *sink, Style style, const Trend *trend) {
    Table rows = {0};
    Index first = style == STYLE_MARKDOWN ? (Index)larger(0, (int64_t)trend->runs.count - LONGEST_LINE) : 0;
    table_add_columns(&rows, "run tags");
    for (Index run = first; run < trend->runs.count; run++)
        if (*trend->tags.items[run])
            add_cells(&rows, CELLS(cell_string(trend->runs.items[run].name), tags_cell(trend, run)));
    if (table_row_count(&rows)) {
        buffer_add_byte(&sink->text, '\n');
        print_table(sink, style, &rows);
    }
    table_free(&rows);
}

void add_shift_sentence(Buffer *out, Style style, const Trend *trend, Index shift) {
    const Comparison *comparison = &trend->shifts.items[shift].comparison;
    bool fails = false, has_headline = false, is_worse = false;
    int told = 0;
    buffer_add_string(out, "At ");
    add_run_label(out, style, trend, trend->shifts.items[shift].run);
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        fails |= still_fails(trend, shift, change);
        is_worse |= is_part_of_shift(comparison, change) && change_growth(change, change->basis) > 0;
        if (!is_part_of_shift(comparison, change) || told == MOST_MOVEMENTS ||
            (told && change->kind != KIND_HEADLINE && (has_headline || change[-1].kind == change->kind)))
            continue;
        has_headline |= change->kind == KIND_HEADLINE;
        buffer_add_string(out, told++ ? "; " : ", ");
        add_movement(out, style, comparison, change);
    }
    buffer_add_string(out, fails ? ". That FAILS." : ".");
    Buffer advice = {0};
    add_blame_line(&advice, style, comparison, BLAMED);
    if (!find_blamed(comparison, 1) && !advice.length)
        buffer_add_string(out, is_worse ? " No name can be blamed." : " Nothing got slower, so nothing is to blame.");
    buffer_free(&advice);
}

void add_trend_doubts(Buffer *out, const Trend *trend) {
    if (trend->versions.cause.length) {
        buffer_add_string(out, "Inconclusive where the versions meet: ");
        buffer_add(out, buffer_text(&trend->versions.cause));
        buffer_add_string(out, trend->shifts.count ? "" : " ");
    }
    if (!trend->shifts.count)
        buffer_add_string(out, trend->runs.count < 4
                                   ? "Too few runs to tell a change from noise: that takes two before it and two after."
                                   : "No lasting change was found. One in the last run alone would not show yet.");
}

void add_trend_title(Buffer *out, const Trend *trend) {
    const char *per = trend->all.options.per;
    buffer_printf(out, "%u runs, from %s to %s%s%s", trend->runs.count, trend->runs.items[0].name,
                  LAST(trend->runs).name, per ? ", per " : "", per ? per : "");
}

void print_trend_summary(Sink *sink, const Trend *trend) {
    Buffer *out = &sink->text, text = {0};
    Table rows = {0};
    bool fails = false;
    buffer_add_string(out, "{\"changes\":[");
    for (Index shift = 0; shift < trend->shifts.count; shift++, text.length = 0) {
        const Comparison *comparison = &trend->shifts.items[shift].comparison;
        for (Index i = 0; i < comparison->changes.count; i++)
            fails |= still_fails(trend, shift, &comparison->changes.items[i]);
        add_shift_sentence(&text, STYLE_TABLE, trend, shift);
        buffer_add_string(out, shift ? ",{" : "{");
        json_add_member(out, "run", cell_string(trend->runs.items[trend->shifts.items[shift].run].name));
        json_add_member(out, "tags", tags_cell(trend, trend->shifts.items[shift].run));
        json_add_member(out, "lead", cell_text(buffer_text(&text)));
        json_add_blame(out, comparison);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
    add_trend_doubts(&text, trend);
    json_add_member(out, "doubts", text.length ? cell_text(buffer_text(&text)) : NULL_CELL);
    json_add_member(out, "gate",
                    cell_string(isnan(trend->all.options.fail_above) ? NULL
                                : fails                              ? "failed"
                                : trend->versions.cause.length       ? "inconclusive"
                                                                     : "passed"));
    json_add_key(out, "rows");
    trend_rows(trend, false, &rows);
    print_table(sink, STYLE_JSON, &rows);
    buffer_add_string(out, "}\n");
    table_free(&rows);
    buffer_free(&text);
}

void print_trend(Sink *sink, Style style, const Trend *trend) {
    if (!style_is_for_people(style)) {
        Table rows = {0};
        trend_rows(trend, false, &rows);
        print_table(sink, style, &rows);
        table_free(&rows);
        return;
    }
    Buffer line = {0};
    add_trend_title(&line, trend);
    print_heading(sink, style, 1, buffer_text(&line));
    Index first =
        style == STYLE_MARKDOWN ? (Index)larger(0, (int64_t)trend->shifts.count - MOST_SHIFTS_IN_MARKDOWN) : 0;
    line.length = 0;
    if (first)
        buffer_printf(&line, "%u earlier changes are left out. ", first);
    add_trend_doubts(&line, trend);
    print_finding(sink, style, &line);
    for (Index i = first; i < trend->shifts.count; i++) {
        add_shift_sentence(&line, style, trend, i);
        buffer_add_string(&sink->text, i ? "\n" : "");
        print_finding(sink, style, &line);
        print_blame(sink, style, &trend->shifts.items[i].comparison);
        print_remarks(sink, style, &trend->shifts.items[i].comparison);
    }
    print_lines(sink, style, trend);
    print_tags(sink, style, trend);
    buffer_free(&line);
}
