#include "base/json.h"
#include "base/number.h"
#include "output/comparison_words.h"
#include "output/html/pages.h"
#include "output/trend_text.h"

enum { MOST_SHIFTS = 200, MOST_BLAMED_SERIES = 30 };

typedef struct {
    const Trend *trend;
    Comparison history;
    Measurements repeats;
    Table rows;
} TrendPage;

/* A run is its mean, least and most; or null. A total that a repeat lacks is 0 there, as comparisons take it. */
static void add_run(Buffer *out, const Change *change, const double *values, Index count) {
    double sum = 0, seen = 0, least = NAN, most = NAN;
    bool has_any = false;
    for (Index i = 0; i < count; i++) {
        double value = isnan(values[i]) && !change_is_mean(change) ? 0 : values[i];
        has_any |= !isnan(values[i]);
        sum += isnan(value) ? 0 : value;
        seen += !isnan(value);
        least = fmin(least, value);
        most = fmax(most, value);
    }
    json_separate(out);
    if (has_any)
        buffer_printf(out, "[%.9g,%.9g,%.9g]", sum / seen, least, most);
    else
        buffer_add_string(out, "null");
}

static void add_series(PageData *data, const TrendPage *page, const Change *change) {
    Buffer *out = &data->json;
    const double *values = values_of(&page->repeats, TOTAL, change->key);
    json_separate(out);
    buffer_add_string(out, "{\"name\":");
    data_add_name(data, change_name(&page->history, change));
    json_add_member(out, "kind", cell_string(page->history.kinds.items[change->kind].name));
    json_add_member(out, "unit", cell_text(change_unit(&page->history, change)));
    buffer_add_string(out, ",\"runs\":[");
    for (Index run = 0; run < page->trend->runs.count; values += page->trend->runs.items[run++].repeats)
        add_run(out, change, values, page->trend->runs.items[run].repeats);
    buffer_add_string(out, "]}");
}

/* The usual ones, and then the blamed names, those of the latest change first. */
static void add_all_series(PageData *data, const TrendPage *page) {
    Index keys[MOST_SERIES + MOST_BLAMED_SERIES];
    Index count = (Index)smaller(choose_series(&page->history, &page->repeats, keys), scaled(data, MOST_SERIES));
    Index most = count + scaled(data, MOST_BLAMED_SERIES);
    for (Index shift = page->trend->shifts.count; shift-- > 0;) {
        const Comparison *comparison = &page->trend->shifts.items[shift].comparison;
        for (int place = 1; place <= BLAMED && find_blamed(comparison, place) && count < most; place++) {
            Index at = 0;
            keys[count] = find_in_history(&page->history, comparison, find_blamed(comparison, place));
            while (keys[at] != keys[count])
                at++;
            count += at == count && keys[count] != NO_INDEX;
        }
    }
    for (Index i = 0; i < count; i++)
        add_series(data, page, &page->history.changes.items[keys[i]]);
}

static void write_trend(PageData *data, const void *subject) {
    const TrendPage *page = subject;
    const Trend *trend = page->trend;
    Buffer *out = &data->json, text = {0};
    buffer_add_string(out, "{\"trend\":{");
    add_trend_title(&text, trend);
    data_move_text(data, "title", &text);
    add_trend_doubts(&text, trend);
    data_move_text(data, "calm", &text);
    data_add_rows(data, &page->rows, false);
    buffer_add_string(out, ",\"runs\":[");
    for (Index i = 0; i < trend->runs.count; i++, text.length = 0) {
        add_run_label(&text, STYLE_TABLE, trend, i);
        data_add_name(data, buffer_text(&text));
    }
    buffer_add_string(out, "],\"shifts\":[");
    for (Index i = 0; i < trend->shifts.count; i++) {
        buffer_printf(out, "%s{\"run\":%u", i ? "," : "", trend->shifts.items[i].run);
        json_add_member(out, "name", cell_string(trend->runs.items[trend->shifts.items[i].run].name));
        if (trend->shifts.count - i <= scaled(data, MOST_SHIFTS)) {
            add_shift_sentence(&text, STYLE_TABLE, trend, i);
            data_move_text(data, "sentence", &text);
            json_add_blame(out, &trend->shifts.items[i].comparison);
        }
        buffer_add_byte(out, '}');
    }
    buffer_add_string(out, "],\"series\":[");
    add_all_series(data, page);
    buffer_add_string(out, "]}}");
    buffer_free(&text);
}

bool print_trend_page(Sink *sink, Session *session, const Trend *trend, Error *error) {
    TrendPage page = {.trend = trend};
    Buffer json = {0};
    bool ok = measure_repeats(session, trend, &page.history, &page.repeats, error);
    if (ok) {
        trend_rows(trend, true, &page.rows);
        add_fitted(&json, PAGE_DATA_BYTES, write_trend, &page);
        print_page(sink, buffer_text(&json));
    }
    buffer_free(&json);
    table_free(&page.rows);
    measurements_free(&page.repeats);
    comparison_free(&page.history);
    return ok;
}
