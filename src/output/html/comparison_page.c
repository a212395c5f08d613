#include "base/json.h"
#include "output/comparison_text.h"
#include "output/findings.h"
#include "output/html/flames.h"
#include "output/html/pages.h"

enum { ROWS_OF_A_KIND = 200 };

typedef struct {
    const Comparison *comparison;
    Table rows;
    Buffer title, sql;
    Flames flames;
} ComparisonPage;

static void add_findings(Buffer *out, const Comparison *comparison) {
    enum { OUTCOME, GATE = BLAMED + 1 }; /* Those that are blamed come between. */
    Buffer line = {0};
    buffer_add_string(out, ",\"findings\":[");
    for (int place = OUTCOME; place <= GATE; place++, line.length = 0) {
        if (place == OUTCOME || place == GATE)
            (place == GATE ? add_gate : add_outcome)(&line, STYLE_TABLE, comparison);
        else
            add_blamed(&line, STYLE_TABLE, comparison, place);
        if (!line.length)
            continue;
        json_separate(out);
        json_add_string(out, buffer_text(&line));
    }
    buffer_add_byte(out, ']');
    buffer_free(&line);
}

static void write_comparison(PageData *data, const void *subject) {
    const ComparisonPage *page = subject;
    const Comparison *comparison = page->comparison;
    Buffer *out = &data->json;
    buffer_add_string(out, "{\"comparison\":{");
    json_add_member(out, "title", cell_text(buffer_text(&page->title)));
    json_add_member(out, "sql", cell_text(buffer_text(&page->sql)));
    data_add_rows(data, &page->rows, table_row_count(&page->rows) < comparison->changes.count);
    add_findings(out, comparison);
    buffer_add_string(out, ",\"remarks\":[");
    for (Index i = 0; i < comparison->remarks.count; i++) {
        json_separate(out);
        json_add_string(out, text_of(comparison->remarks.items[i]));
    }
    buffer_add_byte(out, ']');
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
