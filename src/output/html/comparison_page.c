#include "analysis/pictures/waterfall.h"
#include "base/json.h"
#include "output/comparison_text.h"
#include "output/comparison_words.h"
#include "output/html/flames.h"
#include "output/html/pages.h"

enum { ROWS_OF_A_KIND = 200, WATERFALL_STEPS = 8 };

typedef struct {
    const Comparison *comparison;
    Table rows;
    Buffer title, sql;
    Flames flames;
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
                           .flames = {.with_encoders = true, .wanted_metric = comparison->options.metric}};
    page.flames.trees[TREE_STACKS].is_for_comparing = true;
    Buffer json = {0};
    add_comparison_title(&page.title, comparison);
    comparison_rows(comparison, top == NO_NUMBER ? ROWS_OF_A_KIND : top, &page.rows);
    bool ok = add_comparison_sql(&page.sql, session, sides, error);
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
