#include "analysis/pictures/waterfall.h"
#include "base/json.h"
#include "output/comparison_text.h"
#include "output/comparison_words.h"
#include "output/gate_words.h"
#include "output/html/flames.h"
#include "output/html/pages.h"

enum { ROWS_OF_A_KIND = 200, WATERFALL_STEPS = 8 };

typedef struct {
    const Comparison *comparison;
    Table rows;
    Buffer title, sql;
    Flames flames;
    int64_t devices;
} ComparisonPage;

static void add_findings(PageData *data, const Comparison *comparison) {
    Buffer line = {0};
    add_outcome(&line, STYLE_TABLE, comparison);
    data_move_text(data, "outcome", &line);
    add_gate(&line, STYLE_TABLE, comparison);
    data_move_text(data, "gate", &line);
    json_add_blame(&data->json, comparison);
    for (int side = 0; side < SIDE_COUNT; side++) {
        buffer_printf(&line, "%s (%u repeat%s)", comparison->sides[side].name, comparison->sides[side].repeats,
                      comparison->sides[side].repeats == 1 ? "" : "s");
        data_move_text(data, side == BASE ? "baseSide" : "newSide", &line);
    }
    json_add_member(&data->json, "tested", cell_integer(comparison->tested));
    buffer_free(&line);
}

/* The figures are those that the verdict rests on. Where they are not the means of the totals, those stand beside them.
 */
static void add_row(Table *rows, const Comparison *comparison, const Change *change) {
    const Test *test = &change->tests[change->basis], *total = &change->tests[TOTAL];
    bool is_total = test->estimate[BASE] == total->mean[BASE] && test->estimate[NEW] == total->mean[NEW];
    Buffer words = {0};
    add_verdict_words(&words, comparison, change, change->fails);
    add_cells(rows, CELLS(cell_text(change_name(comparison, change)), cell_text(buffer_text(&words)),
                          cell_real(change->present[NEW] ? change_percent(change, change->basis) : (double)NAN),
                          number_cell(test->estimate[BASE]), number_cell(test->estimate[NEW]),
                          number_cell(change_growth(change, change->basis)), cell_real(test->ci_low),
                          cell_real(test->ci_high), cell_string(comparison->kinds.items[change->kind].name),
                          cell_integer(change->blame ? change->blame : NO_NUMBER)));
    const Index texts[] = {change->through,  change->path,      change->moved_from,
                           change->moved_to, change->structure, change->replaces};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        table_add(rows, cell_text(comparison_text(comparison, texts[i])));
    add_cells(rows, CELLS(cause_cell(comparison, change), is_total ? NULL_CELL : number_cell(total->mean[BASE]),
                          is_total ? NULL_CELL : number_cell(total->mean[NEW]), cell_real(test->p_adjusted),
                          number_cell(change->count[BASE]), number_cell(change->count[NEW])));
    add_cells(rows, CELLS(cell_text(change_unit(comparison, change)), cell_string(verdict_name(change)),
                          cell_real(test->estimate[BASE] * test->ci_low / 100),
                          cell_real(test->estimate[BASE] * test->ci_high / 100),
                          cell_integer(repeats_an_op(comparison, change)),
                          cell_integer(is_notable_move(comparison, change))));
    buffer_free(&words);
}

static void list_changes(const Comparison *comparison, int64_t top, Table *rows) {
    table_add_columns(
        rows,
        "name verdict percent base new delta ci_low ci_high kind blame through path moved_from moved_to structure replaces"
        " cause base_total new_total p_adjusted base_count new_count unit look delta_low delta_high is_echo is_move");
    int64_t taken = 0;
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        taken = i && change[-1].kind == change->kind ? taken + 1 : 0;
        if (change->kind == KIND_HEADLINE || change->blame || taken < top || is_notable_move(comparison, change))
            add_row(rows, comparison, change);
    }
}

static const char *why_sums_differ(const Comparison *comparison, const Change *lead) {
    if (change_is_mean(lead) && text_is(change_name(comparison, lead), "step time"))
        return text_is(text_of(comparison->options.per), "step")
                   ? "The bars are the mean of all steps, whereas step time leaves out the first step and any warm-up."
                   : "The bars cover the whole capture, whereas step time is of one step. With --per step they are of one step too.";
    if (change_is_mean(lead))
        return "The bars cover the whole capture, whereas that figure is no total.";
    if (lead->basis != TOTAL || mean_disagrees(&lead->tests[TOTAL]))
        return "The bars are means, whereas that figure is of the typical repeat.";
    return lead->nature == NATURE_WALL
               ? "Wall time runs from the first step to the last, or else over the whole capture. It includes waits, and counts parallel work once."
               : "That figure measures something other than the bars do.";
}

/* Says so where the bars do not end at the change that the page opens with. */
static void add_lead(PageData *data, const Comparison *comparison, const Waterfall *waterfall) {
    const Change *lead = leading_headline(comparison);
    if (!lead)
        return;
    double growth = change_growth(lead, lead->basis), sum = waterfall->whole[NEW] - waterfall->whole[BASE];
    bool agrees = lead->unit == comparison->changes.items[waterfall->steps.items[0]].unit &&
                  fabs(growth - sum) <= 5e-4 * fabs(sum);
    buffer_add_string(&data->json, ",\"lead\":{");
    json_add_member(&data->json, "name", cell_text(change_name(comparison, lead)));
    json_add_member(&data->json, "unit", cell_text(change_unit(comparison, lead)));
    json_add_member(&data->json, "delta", cell_real(growth));
    json_add_member(&data->json, "why", cell_string(agrees ? NULL : why_sums_differ(comparison, lead)));
    buffer_add_byte(&data->json, '}');
}

static void add_waterfall(PageData *data, const Comparison *comparison) {
    Buffer *out = &data->json;
    Index kind = dividing_kind(comparison);
    Waterfall waterfall = waterfall_of(comparison, kind, WATERFALL_STEPS);
    const Change *changes = comparison->changes.items;
    if (waterfall.steps.count) {
        buffer_add_string(out, ",\"waterfall\":{");
        json_add_member(out, "title", cell_string(comparison->kinds.items[kind].title));
        json_add_member(out, "unit", cell_text(change_unit(comparison, &changes[waterfall.steps.items[0]])));
        json_add_member(out, "base", cell_real(waterfall.whole[BASE]));
        json_add_member(out, "new", cell_real(waterfall.whole[NEW]));
        json_add_member(out, "delta", cell_real(waterfall.whole[NEW] - waterfall.whole[BASE]));
        add_lead(data, comparison, &waterfall);
        json_add_member(out, "others", cell_integer(waterfall.others));
        json_add_member(out, "rest", cell_real(waterfall.rest[NEW] - waterfall.rest[BASE]));
        buffer_add_string(out, ",\"steps\":[");
        for (Index i = 0; i < waterfall.steps.count; i++) {
            buffer_add_string(out, i ? ",{\"name\":" : "{\"name\":");
            data_add_name(data, change_name(comparison, &changes[waterfall.steps.items[i]]));
            json_add_member(out, "delta", cell_real(change_delta(&changes[waterfall.steps.items[i]])));
            buffer_add_byte(out, '}');
        }
        buffer_add_string(out, "]}");
    }
    free(waterfall.steps.items);
}

static void write_comparison(PageData *data, const void *subject) {
    const ComparisonPage *page = subject;
    const Comparison *comparison = page->comparison;
    Buffer *out = &data->json;
    buffer_add_string(out, "{\"comparison\":{");
    json_add_member(out, "title", cell_text(buffer_text(&page->title)));
    json_add_member(out, "sql", cell_text(buffer_text(&page->sql)));
    data_add_rows(data, &page->rows, table_row_count(&page->rows) < comparison->changes.count);
    add_findings(data, comparison);
    json_add_member(out, "devices", cell_integer(page->devices));
    add_waterfall(data, comparison);
    buffer_add_string(out, ",\"titles\":{");
    for (Index kind = 0; kind < comparison->kinds.count; kind++)
        json_add_member(out, comparison->kinds.items[kind].name, cell_string(comparison->kinds.items[kind].title));
    buffer_add_byte(out, '}');
    data_add_flames(data, &page->flames);
    buffer_add_string(out, "}}");
}

bool print_comparison_page(Sink *sink, Session *session, const Comparison *comparison, int64_t top, Error *error) {
    const Side *sides = comparison->sides;
    ComparisonPage page = {.comparison = comparison,
                           .flames = {.is_for_comparing = true,
                                      .kernels = &comparison->replaced,
                                      .only_steps = text_is(text_of(comparison->options.per), "step"),
                                      .wanted_metric = comparison->options.metric}};
    Buffer json = {0};
    add_comparison_title(&page.title, comparison);
    list_changes(comparison, top == NO_NUMBER ? ROWS_OF_A_KIND : top, &page.rows);
    bool ok =
        add_comparison_sql(&page.sql, session, sides, error) && count_devices(session, sides, &page.devices, error);
    for (int side = 0; side < SIDE_COUNT; side++)
        for (Index i = 0; ok && i < sides[side].layers.count; i++) {
            const SideLayer *layer = &sides[side].layers.items[i];
            double scale = layer->share / layer->divisor / sides[side].repeats;
            ok = isnan(scale) || flames_add(&page.flames, session, layer->id, side, scale, error);
        }
    if (ok) {
        add_fitted(&json, PAGE_DATA_BYTES, write_comparison, &page);
        print_page(sink, buffer_text(&json));
    }
    buffer_free(&json);
    buffer_free(&page.title);
    buffer_free(&page.sql);
    table_free(&page.rows);
    flames_free(&page.flames);
    return ok;
}
