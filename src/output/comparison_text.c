#include "output/comparison_text.h"

#include "analysis/pictures/waterfall.h"
#include "base/json.h"
#include "base/utf8.h"
#include "output/comparison_words.h"
#include "output/gate_words.h"
#include "output/readable.h"

/* An unclear change this large is shown too: more repeats might settle it. */
enum { ROWS_FOR_PEOPLE = 5, ROWS_DRILLED_DOWN = 20, MOST_STEPS_IN_MARKDOWN = 20, SUSPECT_PERCENT = 20 };

/* A comment on GitHub holds 65,536 characters. The rest is for the sentences. */
enum { MARKDOWN_TABLE_BYTES = 48000, LONGEST_CELL_BYTES = 400, BYTES_AROUND_A_ROW = 200 };

typedef struct {
    Sink *sink;
    Style style;
    const Comparison *comparison;
    int64_t top, bytes_left;
    Table table;
    Buffer text;
} Listing;

Cell number_cell(double number) {
    return fabs(number) < 0x1p53 && number == floor(number) ? cell_integer((int64_t)number) : cell_real(number);
}

void add_cells(Table *table, Cells cells) {
    for (size_t i = 0; i < cells.count; i++)
        table_add(table, cells.items[i]);
}

Cell cause_cell(const Comparison *comparison, const Change *change) {
    return change->kind == KIND_PATH ? cell_text(comparison_text(comparison, change->caller))
                                     : cell_string(change->cause);
}

void comparison_rows(const Comparison *comparison, int64_t top, Table *rows) {
    table_add_columns(
        rows,
        "kind name unit base new base_count new_count delta percent ci_low ci_high p verdict p_adjusted cause fails"
        " blame structure basis base_typical new_typical replaces base_repeats new_repeats"
        " through path moved_from base_own new_own");
    int64_t taken = 0;
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *c = &comparison->changes.items[i];
        const Test *total = &c->tests[TOTAL], *basis = &c->tests[c->basis];
        taken = i && c[-1].kind == c->kind ? taken + 1 : 0;
        if (top != NO_NUMBER && c->kind != KIND_HEADLINE && taken >= top)
            continue;
        add_cells(rows,
                  CELLS(cell_string(comparison->kinds.items[c->kind].name), cell_text(change_name(comparison, c)),
                        cell_text(change_unit(comparison, c)), number_cell(total->mean[BASE]),
                        number_cell(total->mean[NEW]), number_cell(c->count[BASE]), number_cell(c->count[NEW]),
                        number_cell(change_delta(c)), cell_real(change_percent(c, TOTAL)), cell_real(total->ci_low),
                        cell_real(total->ci_high), cell_real(basis->p), cell_string(verdict_name(c)),
                        cell_real(basis->p_adjusted), cause_cell(comparison, c), cell_integer(c->fails)));
        add_cells(rows, CELLS(cell_integer(c->blame ? c->blame : NO_NUMBER),
                              cell_text(comparison_text(comparison, c->structure)),
                              cell_string(c->basis == TYPICAL ? "typical"
                                          : c->basis == OWN   ? "own"
                                                              : "total"),
                              number_cell(c->tests[TYPICAL].mean[BASE]), number_cell(c->tests[TYPICAL].mean[NEW]),
                              cell_text(comparison_text(comparison, c->replaces)), cell_integer(c->present[BASE]),
                              cell_integer(c->present[NEW])));
        add_cells(rows, CELLS(cell_text(comparison_text(comparison, c->through)),
                              cell_text(comparison_text(comparison, c->path)),
                              cell_text(comparison_text(comparison, c->moved_from)),
                              c->has_own ? number_cell(c->tests[OWN].mean[BASE]) : NULL_CELL,
                              c->has_own ? number_cell(c->tests[OWN].mean[NEW]) : NULL_CELL));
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
static void end_cell(Listing *listing) {
    Text text = buffer_text(&listing->text);
    text = listing->style == STYLE_MARKDOWN ? utf8_cut(text, LONGEST_CELL_BYTES) : text;
    table_add(&listing->table, text.length ? cell_text(text) : NULL_CELL);
    listing->bytes_left -= 2 * (int64_t)text.length;
    listing->text.length = 0;
}

static bool has_room(const Listing *listing) {
    return listing->style != STYLE_MARKDOWN || listing->bytes_left > 0;
}

static void add_amounts(Listing *listing, Text name, const double *const values[SIDE_COUNT], Text unit) {
    double delta = (values[NEW] ? *values[NEW] : 0) - (values[BASE] ? *values[BASE] : 0);
    listing->bytes_left -= BYTES_AROUND_A_ROW;
    buffer_add(&listing->text, name);
    end_cell(listing);
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (values[side])
            add_amount(&listing->text, *values[side], unit);
        end_cell(listing);
    }
    buffer_add_string(&listing->text, delta > 0 ? "+" : "");
    add_amount(&listing->text, delta, unit);
    end_cell(listing);
}

static void add_values(Listing *listing, const Change *change) {
    const double *means = change->tests[TOTAL].mean;
    const double *values[] = {change->present[BASE] ? &means[BASE] : NULL, change->present[NEW] ? &means[NEW] : NULL};
    add_amounts(listing, change_name(listing->comparison, change), values, change_unit(listing->comparison, change));
}

static void add_readable_row(Listing *listing, const Change *change) {
    const Test *total = &change->tests[TOTAL];
    Buffer *text = &listing->text;
    add_values(listing, change);
    if (!isnan(change_percent(change, TOTAL)) && change->present[NEW])
        buffer_printf(text, "%+.1f%%", change_percent(change, TOTAL));
    end_cell(listing);
    if (!isnan(total->ci_low))
        buffer_printf(text, "%+.1f..%+.1f%%", total->ci_low, total->ci_high);
    end_cell(listing);
    add_verdict_words(text, listing->comparison, change, change->fails);
    end_cell(listing);
    table_add(&listing->table, cell_string(change->cause));
    Index before = change->replaces != NO_INDEX ? change->replaces : change->moved_from;
    buffer_add_string(text, before == NO_INDEX ? "" : change->moved_to != NO_INDEX ? "was on " : "was ");
    add_name(text, STYLE_TABLE, comparison_text(listing->comparison, before != NO_INDEX ? before : change->structure));
    end_cell(listing);
}

/* Prints the title that is in `text`, and the table. */
static void finish_table(Listing *listing) {
    buffer_add_byte(&listing->sink->text, '\n');
    print_heading(listing->sink, listing->style, 2, buffer_text(&listing->text));
    Printer printer = {.sink = listing->sink, .style = listing->style, .readable = true, .has_code = true};
    if (table_row_count(&listing->table))
        printer_add(&printer, &listing->table);
    printer_finish(&printer);
}

static void start_table(Listing *listing, const char *columns) {
    table_free(&listing->table);
    listing->table = (Table){0};
    listing->text.length = 0;
    table_add_columns(&listing->table, columns);
}

static void print_path(Listing *listing) {
    const Comparison *comparison = listing->comparison;
    Waterfall path =
        waterfall_of(comparison, KIND_PATH,
                     listing->style == STYLE_MARKDOWN ? smaller(listing->top, MOST_STEPS_IN_MARKDOWN) : listing->top);
    start_table(listing, "name base new delta category");
    for (Index i = 0; i < path.steps.count; i++) {
        const Change *change = &comparison->changes.items[path.steps.items[i]];
        add_values(listing, change);
        table_add(&listing->table, cause_cell(comparison, change));
    }
    free(path.steps.items);
    for (int is_sum = !path.others; is_sum < 2 && table_row_count(&listing->table); is_sum++) {
        const double *values = is_sum ? path.whole : path.rest;
        add_amounts(listing, is_sum ? TEXT("= wall time") : TEXT("(the rest)"),
                    (const double *[]){&values[BASE], &values[NEW]}, TEXT("ns"));
        table_add(&listing->table, NULL_CELL);
    }
    buffer_add_string(&listing->text, "Critical path: the changes that add up to the change in wall time");
    if (table_row_count(&listing->table))
        finish_table(listing);
}

static void print_kind(Listing *listing, Index kind) {
    const Comparison *comparison = listing->comparison;
    Index names = 0, changed = 0;
    start_table(listing, "name base new delta change interval verdict cause structure");
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        if (change->kind != kind || repeats_an_op(comparison, change))
            continue;
        names++;
        bool is_change =
            change->verdict != VERDICT_UNCLEAR && change_delta(change) != 0 && (change->matters || !comparison->tested);
        bool is_rare = (!change->present[BASE] || !change->present[NEW]) &&
                       100 * fabs(change_delta(change)) >= comparison->options.min_share * change->whole;
        bool is_suspect = change->blame || is_rare ||
                          (change->matters && fabs(change_percent(change, TOTAL)) >= (double)SUSPECT_PERCENT);
        changed += is_change;
        if (has_room(listing) && (kind == KIND_HEADLINE ||
                                  (table_row_count(&listing->table) < listing->top &&
                                   (is_change || is_suspect || comparison->options.kind || kind_drills_down(kind)))))
            add_readable_row(listing, change);
    }
    buffer_add_string(&listing->text, comparison->kinds.items[kind].title);
    if (kind != KIND_HEADLINE)
        buffer_printf(&listing->text, ": %u of %u %s%s", changed, names,
                      comparison->tested ? "clearly changed" : "differ",
                      !has_room(listing)                           ? " (more would not fit in a comment)"
                      : changed > table_row_count(&listing->table) ? " (--top shows more)"
                                                                   : "");
    if (names > (kind == KIND_THREAD && !comparison->options.kind))
        finish_table(listing);
}

static void print_for_people(Listing *listing) {
    const Comparison *comparison = listing->comparison;
    Sink *sink = listing->sink;
    Style style = listing->style;
    add_comparison_title(&listing->text, comparison);
    print_heading(sink, style, 1, buffer_text(&listing->text));
    listing->text.length = 0;
    add_outcome(&listing->text, style, comparison);
    print_finding(sink, style, &listing->text);
    print_blame(sink, style, comparison);
    add_gate(&listing->text, style, comparison);
    print_finding(sink, style, &listing->text);
    print_remarks(sink, style, comparison);
    bool drills = drills_down(&comparison->options.drill);
    if (!drills)
        print_path(listing);
    for (Index kind = 0; kind < comparison->kinds.count; kind++)
        if (kind != KIND_PATH && drills == kind_drills_down(kind))
            print_kind(listing, kind);
    if (comparison->tested) {
        buffer_add_byte(&sink->text, '\n');
        print_paragraph(
            sink, style,
            TEXT(
                "Intervals are of totals, at 95% confidence. Verdicts also test typical costs, and allow for the number of tests."));
    }
}

void print_comparison_summary(Sink *sink, const Comparison *comparison, int64_t top) {
    static const char *const outcomes[] = {NULL, "passed", "inconclusive", "failed"};
    Buffer *out = &sink->text, text = {0};
    Table rows = {0};
    buffer_add_byte(out, '{');
    add_outcome(&text, STYLE_TABLE, comparison);
    json_add_member(out, "lead", cell_text(buffer_text(&text)));
    text.length = 0;
    add_gate(&text, STYLE_TABLE, comparison);
    json_add_member(out, "gate", cell_string(outcomes[comparison->gate.outcome]));
    json_add_member(out, "gate_message", text.length ? cell_text(buffer_text(&text)) : NULL_CELL);
    json_add_blame(out, comparison);
    json_add_key(out, "rows");
    comparison_rows(comparison, top, &rows);
    print_table(sink, STYLE_JSON, &rows);
    buffer_add_string(out, "}\n");
    table_free(&rows);
    buffer_free(&text);
}

void print_comparison(Sink *sink, Style style, const Comparison *comparison, int64_t top) {
    Listing listing = {.sink = sink,
                       .style = style,
                       .comparison = comparison,
                       .top = top != NO_NUMBER                          ? top
                              : drills_down(&comparison->options.drill) ? ROWS_DRILLED_DOWN
                                                                        : ROWS_FOR_PEOPLE,
                       .bytes_left = MARKDOWN_TABLE_BYTES};
    if (style_is_for_people(style)) {
        print_for_people(&listing);
    } else {
        comparison_rows(comparison, top, &listing.table);
        print_table(sink, style, &listing.table);
    }
    table_free(&listing.table);
    buffer_free(&listing.text);
}
