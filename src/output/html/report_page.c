#include <stdlib.h>

#include "analysis/timeline.h"
#include "base/json.h"
#include "output/html/flames.h"
#include "output/html/pages.h"

/* With more, each layer's share of the page would be too small to be of use. */
enum { MOST_LAYERS = 32 };

typedef struct {
    const Report *report;
    int64_t id;
    Timeline timeline;
    Flames flames;
} LayerPage;

static void add_sections(PageData *data, const LayerPage *page) {
    Buffer *out = &data->json;
    buffer_add_string(out, "\"sections\":[");
    for (Index i = 0; i < page->report->sections.count; i++) {
        const Section *section = &page->report->sections.items[i];
        if ((section->layer_id != page->id && section->shown != SHOWN_TOGETHER) || !table_row_count(&section->rows))
            continue;
        json_separate(out);
        buffer_add_byte(out, '{');
        json_add_member(out, "layer", cell_string(section->layer));
        json_add_member(out, "key", cell_text(section->key));
        json_add_member(out, "title", cell_text(section->title));
        json_add_member(out, "note", cell_text(section->note));
        json_add_member(out, "sql", cell_text(buffer_text(&section->sql)));
        data_add_rows(data, &section->rows, section->has_more);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

/* A slice is its amount and its name's place in `used`. */
static void add_slices(Buffer *out, const Slice *slices, Interner *used) {
    json_separate(out);
    buffer_add_byte(out, '[');
    for (int i = 0; i < TIMELINE_SLICES; i++) {
        json_separate(out);
        buffer_printf(out, "%.4g,%d", slices[i].amount,
                      slices[i].name == NO_INDEX ? -1 : (int)intern(used, KEY(slices[i].name)));
    }
    buffer_add_byte(out, ']');
}

static void add_timeline(PageData *data, const Timeline *timeline) {
    Buffer *out = &data->json;
    Interner used = {0};
    if (!table_row_count(&timeline->tracks))
        return;
    buffer_add_string(out, ",\"timeline\":{");
    json_add_member(out, "length", cell_real((double)timeline->end - (double)timeline->start));
    json_add_member(out, "unit", cell_string(timeline->in_ticks ? "ticks" : "ns"));
    data_add_rows(data, &timeline->tracks, false);
    buffer_add_string(out, ",\"slices\":[");
    for (Index track = 0; track < table_row_count(&timeline->tracks) && track < scaled(data, TIMELINE_TRACKS); track++)
        add_slices(out, timeline->slices + (size_t)track * TIMELINE_SLICES, &used);
    buffer_add_string(out, "],\"names\":[");
    for (Index i = 0; i < interner_count(&used); i++) {
        Index name;
        memcpy(&name, interner_key(&used, i).bytes, sizeof name);
        data_add_name(data, interner_key(&timeline->names, name));
    }
    buffer_add_string(out, "]}");
    interner_free(&used);
}

static void write_layer(PageData *data, const void *subject) {
    const LayerPage *page = subject;
    buffer_add_byte(&data->json, '{');
    add_sections(data, page);
    add_timeline(data, &page->timeline);
    data_add_flames(data, &page->flames);
    buffer_add_byte(&data->json, '}');
}

bool print_report_page(Sink *sink, Session *session, const LayerIds *layers, ReportOptions options, Error *error) {
    LayerIds shown = *layers;
    shown.count = (Index)smaller(layers->count, MOST_LAYERS);
    options.for_page = true;
    Report report = {0};
    Buffer json = {0};
    bool ok = report_build(session, &shown, &options, &report, error);
    buffer_printf(&json, "{\"omitted\":%u,\"layers\":[", layers->count - shown.count);
    for (Index i = 0; ok && i < shown.count; i++) {
        LayerPage page = {.report = &report, .id = shown.items[i], .flames.wanted_metric = options.metric};
        ok = timeline_build(session, page.id, options.pid, &page.timeline, error) &&
             flames_add(&page.flames, session, page.id, BASE, 1, error);
        json_separate(&json);
        if (ok)
            add_fitted(&json, PAGE_DATA_BYTES / shown.count, write_layer, &page);
        timeline_free(&page.timeline);
        flames_free(&page.flames);
    }
    buffer_add_string(&json, "]}");
    if (ok)
        print_page(sink, buffer_text(&json));
    if (ok && shown.count < layers->count)
        say("the page shows the first %u of %u layers; name layers or a run to see others", shown.count, layers->count);
    buffer_free(&json);
    report_free(&report);
    return ok;
}
