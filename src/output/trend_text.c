#include "output/trend_text.h"

#include "base/number.h"
#include "output/comparison_text.h"
#include "output/findings.h"
#include "output/readable.h"

enum { LONGEST_LINE = 60, MOST_LINES = 12, MOST_SHIFTS_IN_MARKDOWN = 20, MOST_MOVEMENTS = 3 };

static void print_rows(Sink *sink, Style style, const Trend *trend) {
    Table rows = {0};
    add_columns(&rows, "run kind name before after percent p_adjusted structure blame unit verdict fails");
    for (Index shift = 0; shift < trend->shifts.count; shift++) {
        const Comparison *comparison = &trend->shifts.items[shift].comparison;
        for (Index i = 0; i < comparison->changes.count; i++) {
            const Change *c = &comparison->changes.items[i];
            if (is_part_of_shift(comparison, c))
                add_cells(&rows,
                          CELLS(cell_string(trend->runs.items[trend->shifts.items[shift].run].name),
                                cell_string(comparison->kinds.items[c->kind].name),
                                cell_text(change_name(comparison, c)), number_cell(change_value(c, BASE)),
                                number_cell(change_value(c, NEW)), cell_real(change_percent(c, TOTAL)),
                                cell_real(c->tests[c->basis].p_adjusted),
                                cell_text(comparison_text(comparison, c->structure)),
                                cell_integer(c->blame ? c->blame : NO_NUMBER), cell_text(change_unit(comparison, c)),
                                cell_string(verdict_name(c)), cell_integer(still_fails(trend, shift, c))));
        }
    }
    print_table(sink, style, &rows);
    table_free(&rows);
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

/* The headlines, or under --kind the costliest names of the last run. */
static void print_lines(Sink *sink, Style style, const Trend *trend) {
    const Comparison *all = &trend->all;
    Table rows = {0};
    bool *is_drawn = allocate(all->changes.count, sizeof *is_drawn);
    add_columns(&rows, "name runs least most last");
    for (Index best = 0; best != NO_INDEX && table_row_count(&rows) < MOST_LINES;) {
        best = NO_INDEX;
        double most = -1;
        for (Index key = 0; key < all->changes.count; key++) {
            double size = all->changes.items[key].kind == KIND_HEADLINE ? (double)INFINITY
                          : all->options.kind
                              ? fmax(0, values_of(&trend->measurements, TOTAL, key)[trend->runs.count - 1])
                              : -1;
            best = !is_drawn[key] && size > most ? key : best;
            most = is_drawn[key] ? most : fmax(most, size);
        }
        if (best == NO_INDEX)
            continue;
        is_drawn[best] = true;
        add_series(&rows, trend, &all->changes.items[best]);
    }
    Printer printer = {.sink = sink, .style = style, .readable = true, .has_code = true};
    buffer_add_byte(&sink->text, '\n');
    printer_add(&printer, &rows);
    printer_finish(&printer);
    table_free(&rows);
    free(is_drawn);
}

static void print_shift(Sink *sink, Style style, const Trend *trend, Index index) {
    const Shift *shift = &trend->shifts.items[index];
    const Comparison *comparison = &shift->comparison;
    Buffer line = {0};
    bool fails = false, has_headline = false;
    int told = 0;
    buffer_add_string(&line, "At ");
    add_name(&line, style, text_of(trend->runs.items[shift->run].name));
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        fails |= still_fails(trend, index, change);
        if (!is_part_of_shift(comparison, change) || told == MOST_MOVEMENTS ||
            (told && change->kind != KIND_HEADLINE && (has_headline || change[-1].kind == change->kind)))
            continue;
        has_headline |= change->kind == KIND_HEADLINE;
        buffer_add_string(&line, told++ ? "; " : ", ");
        add_movement(&line, style, comparison, change);
    }
    buffer_add_string(&line, fails ? ". That FAILS." : ".");
    buffer_add_string(&sink->text, index ? "\n" : "");
    print_finding(sink, style, &line);
    print_blame(sink, style, comparison);
    buffer_free(&line);
}

void print_trend(Sink *sink, Style style, const Trend *trend) {
    if (!style_is_for_people(style)) {
        print_rows(sink, style, trend);
        return;
    }
    Buffer line = {0};
    const char *per = trend->all.options.per;
    buffer_printf(&line, "%u runs, from %s to %s%s%s", trend->runs.count, trend->runs.items[0].name,
                  LAST(trend->runs).name, per ? ", per " : "", per ? per : "");
    print_heading(sink, style, 1, buffer_text(&line));
    Index first =
        style == STYLE_MARKDOWN ? (Index)larger(0, (int64_t)trend->shifts.count - MOST_SHIFTS_IN_MARKDOWN) : 0;
    line.length = 0;
    if (first)
        buffer_printf(&line, "%u earlier changes are left out.", first);
    if (!trend->shifts.count)
        buffer_add_string(&line,
                          trend->runs.count < 4
                              ? "Too few runs to tell a change from noise: that takes two before it and two after."
                              : "No lasting change was found. One in the last run alone would not show yet.");
    print_finding(sink, style, &line);
    for (Index i = first; i < trend->shifts.count; i++)
        print_shift(sink, style, trend, i);
    print_lines(sink, style, trend);
    buffer_free(&line);
}
