#include <stdlib.h>

#include "base/json.h"
#include "base/pool.h"
#include "output/html/flames.h"
#include "output/html/pages.h"
#include "output/html/timeline_data.h"

/* With more, each one's share of the page would be too small to be of use. */
enum { MOST_LAYERS = 32, MOST_RUNS = 4 };

/* A layer, or a run of several ranks. */
typedef struct {
    Task task; /* Finds its flames. */
    Session *session;
    Error error;
    const Report *report;
    int64_t id;
    Timeline timeline;
    Flames flames;
} Subject;

static bool has_layer(const Table *rows, const char *name) {
    for (Index row = 0; row < table_row_count(rows); row++)
        if (text_is(table_cell(rows, row, 0).text, name))
            return true;
    return false;
}

static void add_section(PageData *data, const Section *section) {
    Buffer *out = &data->json;
    json_separate(out);
    buffer_add_byte(out, '{');
    json_add_member(out, "key", cell_text(section->key));
    json_add_member(out, "title", cell_text(section->title));
    json_add_member(out, "note", cell_text(section->note));
    json_add_member(out, "sql", cell_text(buffer_text(&section->sql)));
    json_add_member(out, "isSentences", cell_integer(section->shown >= SHOWN_AS_SENTENCES));
    json_add_member(out, "isLead", cell_integer(section->shown == SHOWN_AS_LEAD));
    json_add_member(out, "limit", cell_integer(section->own_limit));
    data_add_rows(data, &section->rows, section->has_more);
    buffer_add_byte(out, '}');
}

static void write_subject(PageData *data, const void *context) {
    const Subject *subject = context;
    const Section *sections = subject->report->sections.items, *first = sections;
    Buffer *out = &data->json;
    while (first->layer_id != subject->id)
        first++;
    buffer_add_byte(out, '{');
    json_add_member(out, "name", cell_string(first->layer));
    json_add_member(out, "isRun", cell_integer(first->is_of_run));
    buffer_add_string(out, ",\"sections\":[");
    for (const Section *each = first; each < sections + subject->report->sections.count; each++)
        if (each->shown == SHOWN_TOGETHER ? has_layer(&each->rows, first->layer)
                                          : each->layer_id == subject->id && table_row_count(&each->rows))
            add_section(data, each);
    buffer_add_byte(out, ']');
    data_add_timeline(data, &subject->timeline);
    data_add_flames(data, &subject->flames);
    buffer_add_byte(out, '}');
}

static void find_flames(Task *task) {
    Subject *subject = (Subject *)task;
    flames_add(&subject->flames, subject->session, subject->id, BASE, 1, &subject->error);
}

/* Both read every span, so they do it side by side. With no second connection, the flames wait their turn. */
static bool find_pictures(Subject *subject, Session *session, Error *error) {
    Session *beside = session_beside(session);
    Pool *pool = pool_start(beside ? 2 : 1);
    subject->task.run = find_flames;
    subject->session = beside ? beside : session;
    pool_submit(pool, &subject->task);
    bool ok = timeline_build(session, subject->id, &subject->timeline, error);
    pool_wait(pool, &subject->task);
    pool_stop(pool);
    if (subject->error.kind)
        *error = subject->error;
    return ok && !subject->error.kind;
}

static void list_slow_layers(const Report *report, Interner *slow) {
    enum { LAYER_ID, IS_SLOW };
    for (Index i = 0; i < report->sections.count; i++) {
        const Section *section = &report->sections.items[i];
        for (Index row = 0; text_is(section->key, "rank_layers") && row < table_row_count(&section->rows); row++) {
            int64_t id = table_cell(&section->rows, row, LAYER_ID).integer;
            if (cell_number(table_cell(&section->rows, row, IS_SLOW)) == 1)
                intern(slow, KEY(id));
        }
    }
}

/* The slow ranks of the runs, and as many of the first layers as there is room for beside them. */
static LayerIds choose_layers(const LayerIds *layers, const Interner *slow) {
    LayerIds shown = {0};
    int64_t room = MOST_LAYERS;
    for (Index i = 0; i < layers->count; i++)
        room -= interner_find(slow, KEY(layers->items[i])) != NO_INDEX;
    for (Index i = 0; i < layers->count; i++)
        if (interner_find(slow, KEY(layers->items[i])) != NO_INDEX || room-- > 0)
            PUSH(shown, layers->items[i]);
    return shown;
}

static bool add_subjects(Buffer *json, Session *session, const LayerIds *layers, const ReportOptions *options,
                         size_t budget, Interner *slow, Error *error) {
    Report report = {0};
    bool ok = report_build(session, layers, options, &report, error), are_runs = options->summed;
    list_slow_layers(&report, slow);
    for (Index i = 0; ok && i < layers->count; i++) {
        Subject subject = {.report = &report, .id = layers->items[i], .flames.wanted_metric = options->metric};
        ok = are_runs || find_pictures(&subject, session, error);
        json_separate(json);
        if (ok)
            add_fitted(json, budget / layers->count, write_subject, &subject);
        timeline_free(&subject.timeline);
        flames_free(&subject.flames);
    }
    report_free(&report);
    return ok;
}

/* The first layer of each run that has several ranks, and several layers among these. */
static bool find_runs(Session *session, const LayerIds *layers, LayerIds *runs, Error *error) {
    Interner names = {0};
    LayerIds firsts = {0}; /* By those; NO_NUMBER once the run has been looked at. */
    Buffer run = {0};
    bool ok = true;
    for (Index i = 0; ok && i < layers->count && runs->count < MOST_RUNS; i++, run.length = 0) {
        ok = catalog_run_of(session, layers->items[i], &run, error);
        Index known = intern(&names, buffer_text(&run));
        bool has_ranks = false;
        if (known >= firsts.count) {
            PUSH(firsts, layers->items[i]);
        } else if (firsts.items[known] != NO_NUMBER) {
            ok = ok && catalog_has_ranks(session, buffer_text(&run), &has_ranks, error);
            if (has_ranks)
                PUSH(*runs, firsts.items[known]);
            firsts.items[known] = NO_NUMBER;
        }
    }
    interner_free(&names);
    free(firsts.items);
    buffer_free(&run);
    return ok;
}

bool print_report_page(Sink *sink, Session *session, const LayerIds *layers, ReportOptions options, Error *error) {
    LayerIds runs = {0};
    Interner slow = {0};
    Buffer json = {0};
    buffer_add_string(&json, "{\"subjects\":[");
    options.for_page = true;
    options.summed = &runs;
    bool ok = find_runs(session, layers, &runs, error) &&
              (!runs.count || add_subjects(&json, session, &runs, &options, PAGE_DATA_BYTES / 2, &slow, error));
    LayerIds shown = choose_layers(layers, &slow);
    options.summed = NULL;
    ok = ok && add_subjects(&json, session, &shown, &options, PAGE_DATA_BYTES - json.length, &slow, error);
    buffer_printf(&json, "],\"omitted\":%u}", layers->count - shown.count);
    if (ok)
        print_page(sink, buffer_text(&json));
    if (ok && shown.count < layers->count)
        say("the page shows %u of %u layers singly; name layers to see others", shown.count, layers->count);
    buffer_free(&json);
    free(runs.items);
    free(shown.items);
    interner_free(&slow);
    return ok;
}
