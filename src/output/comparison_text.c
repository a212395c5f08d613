#include "output/comparison_text.h"

#include "output/readable.h"

/* An unclear change this large is shown too: more repeats might settle it. */
enum { ROWS_FOR_PEOPLE = 5, SUSPECT_PERCENT = 20 };

static void add_columns(Table *table, Text names) {
    while (names.length)
        table_add_column(table, text_take_word(&names));
}

/* Means of whole numbers are mostly whole, and then print as such. */
static Cell number_cell(double number) {
    return fabs(number) < 0x1p53 && number == floor(number) ? cell_integer((int64_t)number) : cell_real(number);
}

void comparison_rows(const Comparison *comparison, int64_t top, Table *rows) {
    add_columns(
        rows,
        TEXT(
            "kind name unit base new base_count new_count delta percent ci_low ci_high p verdict p_adjusted cause fails"));
    int64_t taken = 0;
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *c = &comparison->changes.items[i];
        taken = i && c[-1].kind == c->kind ? taken + 1 : 0;
        if (top != NO_NUMBER && c->kind != KIND_HEADLINE && taken >= top)
            continue;
        Cells cells = CELLS(cell_string(comparison->kinds.items[c->kind].name), cell_text(change_name(comparison, c)),
                            cell_text(change_unit(comparison, c)), number_cell(c->value[BASE]),
                            number_cell(c->value[NEW]), number_cell(c->count[BASE]), number_cell(c->count[NEW]),
                            number_cell(change_delta(c)), cell_real(c->percent), cell_real(c->ci_low),
                            cell_real(c->ci_high), cell_real(c->p), cell_string(verdict_name(c->verdict)),
                            cell_real(c->p_adjusted), cell_string(change_cause(comparison, c)), cell_integer(c->fails));
        for (size_t cell = 0; cell < cells.count; cell++)
            table_add(rows, cells.items[cell]);
    }
}

void add_comparison_title(Buffer *out, const Comparison *comparison) {
    for (int i = 0; i < SIDE_COUNT; i++) {
        const Side *side = &comparison->sides[i];
        buffer_printf(out, "%s%s", i == NEW ? " against " : "", side->name);
        if (side->repeats > 1)
            buffer_printf(out, " (%u repeats)", side->repeats);
    }
    if (comparison->options.per)
        buffer_printf(out, ", per %s", comparison->options.per);
}

/* Moves the text into the table as its next cell. */
static void end_cell(Table *table, Buffer *text) {
    table_add(table, text->length ? cell_text(buffer_text(text)) : NULL_CELL);
    text->length = 0;
}

static void add_readable_row(Table *table, const Comparison *comparison, const Change *change, Buffer *text) {
    Text unit = change_unit(comparison, change);
    table_add(table, cell_text(change_name(comparison, change)));
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (change->present[side])
            add_amount(text, change->value[side], unit);
        end_cell(table, text);
    }
    buffer_add_string(text, change_delta(change) > 0 ? "+" : "");
    add_amount(text, change_delta(change), unit);
    end_cell(table, text);
    if (!isnan(change->percent) && change->present[NEW])
        buffer_printf(text, "%+.1f%%", change->percent);
    end_cell(table, text);
    if (!isnan(change->ci_low))
        buffer_printf(text, "%+.1f..%+.1f%%", change->ci_low, change->ci_high);
    end_cell(table, text);
    buffer_printf(text, "%s%s", verdict_name(change->verdict), change->fails ? ", FAILS" : "");
    end_cell(table, text);
    table_add(table, cell_string(change_cause(comparison, change)));
    if (change_cause(comparison, change) && fabs(change->count[NEW] / change->count[BASE] - 1) > 1e-9) {
        add_quantity(text, change->count[BASE]);
        buffer_add_string(text, " to ");
        add_quantity(text, change->count[NEW]);
    }
    end_cell(table, text);
}

/* Every op is also an interval, and once is enough. */
static bool repeats_an_op(const Comparison *comparison, const Change *change) {
    return change->kind == KIND_INTERVAL && !change->fails && has_namesake(comparison, change, KIND_OP_CPU);
}

static void print_kind(Sink *sink, Style style, const Comparison *comparison, Index kind, int64_t top) {
    Table table = {0};
    Buffer text = {0};
    Index names = 0, changed = 0;
    add_columns(&table, TEXT("name base new delta change interval verdict cause calls"));
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        if (change->kind != kind || repeats_an_op(comparison, change))
            continue;
        names++;
        bool is_change =
            change->verdict != VERDICT_UNCLEAR && change_delta(change) != 0 && (change->matters || !comparison->tested);
        bool is_suspect = change->matters && fabs(change->percent) >= (double)SUSPECT_PERCENT;
        changed += is_change;
        if (kind == KIND_HEADLINE ||
            (table_row_count(&table) < top && (is_change || is_suspect || comparison->options.kind)))
            add_readable_row(&table, comparison, change, &text);
    }
    buffer_add_string(&text, comparison->kinds.items[kind].title);
    if (kind != KIND_HEADLINE)
        buffer_printf(&text, ": %u of %u %s%s", changed, names, comparison->tested ? "clearly changed" : "differ",
                      changed > table_row_count(&table) ? " (--top shows more)" : "");
    if (names) {
        buffer_add_byte(&sink->text, '\n');
        print_heading(sink, style, 2, buffer_text(&text));
    }
    if (table_row_count(&table))
        print_table(sink, style, &table);
    table_free(&table);
    buffer_free(&text);
}

static void print_gate(Sink *sink, Style style, const Comparison *comparison) {
    bool fails = false;
    for (Index i = 0; i < comparison->changes.count; i++)
        fails |= comparison->changes.items[i].fails;
    Buffer line = {0};
    buffer_printf(&line, "%s: %s slower by more than %g%%.", fails ? "FAILED" : "Passed",
                  fails ? "something is" : "nothing was found", comparison->options.fail_above);
    buffer_add_byte(&sink->text, '\n');
    print_paragraph(sink, style, buffer_text(&line));
    buffer_free(&line);
}

void print_comparison(Sink *sink, Style style, const Comparison *comparison, int64_t top) {
    if (!style_is_for_people(style)) {
        Table rows = {0};
        comparison_rows(comparison, top, &rows);
        print_table(sink, style, &rows);
        table_free(&rows);
        return;
    }
    Buffer title = {0};
    add_comparison_title(&title, comparison);
    print_heading(sink, style, 1, buffer_text(&title));
    buffer_free(&title);
    for (Index kind = 0; kind < comparison->kinds.count; kind++)
        print_kind(sink, style, comparison, kind, top == NO_NUMBER ? ROWS_FOR_PEOPLE : top);
    if (comparison->tested) {
        buffer_add_byte(&sink->text, '\n');
        print_paragraph(sink, style,
                        TEXT("Intervals are at 95% confidence. Verdicts also allow for the number of names tested."));
    }
    if (!isnan(comparison->options.fail_above))
        print_gate(sink, style, comparison);
    /* Markdown is read far from the standard error that the remarks also go to. */
    for (Index i = 0; style == STYLE_MARKDOWN && i < comparison->remarks.count; i++) {
        buffer_add_byte(&sink->text, '\n');
        print_paragraph(sink, style, text_of(comparison->remarks.items[i]));
    }
}
