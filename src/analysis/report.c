#include "analysis/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/contents.h"
#include "session/batch.h"

/* A page can sort and filter, so it gets more rows than a screen. */
enum { PAGE_ROWS = 100 };

typedef struct {
    Session *session;
    const ReportOptions *options;
    Report *report;
    VECTOR(int64_t) limits; /* By section. */
    Contents contents;
    Buffer layer;
} Builder;

/* Values are written in, not bound, so that the page can show the very SQL that ran. */
static void add_line(Buffer *sql, Text line, const Builder *builder, int64_t top) {
    while (line.length) {
        if (text_take(&line, ":layer")) {
            sql_add(sql, "'%.*q'", (int)builder->layer.length, builder->layer.bytes);
        } else if (text_take(&line, ":pid")) {
            buffer_add_integer(sql, builder->options->pid);
        } else if (text_take(&line, ":top")) {
            buffer_add_integer(sql, top);
        } else {
            buffer_add_byte(sql, line.bytes[0]);
            line = text_from(line, 1);
        }
    }
}

static void add_select(Buffer *sql, Text source, const Builder *builder, int64_t top) {
    while (source.length) {
        Text line = text_take_until(&source, '\n');
        if (text_contains(line, ":pid") && builder->options->pid == NO_NUMBER)
            continue;
        buffer_separate(sql, "\n");
        add_line(sql, line, builder, top);
    }
}

static void add_section(Builder *builder, const Statement *source) {
    const ReportOptions *options = builder->options;
    Section section = {.key = statement_header(source, "section"),
                       .title = statement_header(source, "title"),
                       .note = statement_header(source, "note"),
                       .page_only = text_is(statement_header(source, "shown"), "page"),
                       .together = text_is(statement_header(source, "shown"), "together"),
                       .layer_id = builder->contents.id};
    int64_t top = NO_NUMBER;
    if (section.page_only && !options->for_page)
        return;
    bool limits_itself = text_contains(source->sql, ":top");
    if (parse_integer(statement_header(source, "top"), &top) && !section.page_only)
        top = options->top != NO_NUMBER ? options->top : options->for_page && !limits_itself ? PAGE_ROWS : top;
    if (contents_have(&builder->contents, statement_header(source, "needs")))
        add_select(&section.sql, source->sql, builder, top);
    section.layer = copy_text(buffer_text(&builder->layer));
    PUSH(builder->report->sections, section);
    PUSH(builder->limits, limits_itself ? NO_NUMBER : top);
}

static bool add_layer(Builder *builder, int64_t layer_id, Error *error) {
    const Statements *sources = &builder->report->sources;
    builder->layer.length = 0;
    bool ok = contents_load(builder->session, layer_id, &builder->contents, error) &&
              catalog_name_of(builder->session, layer_id, &builder->layer, error);
    for (Index i = 0; ok && i < sources->list.count; i++)
        add_section(builder, &sources->list.items[i]);
    contents_free(&builder->contents);
    return ok;
}

static bool check_pid(Session *session, const LayerIds *layers, int64_t pid, Error *error) {
    int64_t found = pid == NO_NUMBER;
    for (Index i = 0; !found && i < layers->count; i++)
        if (!session_integer(session, "SELECT count(*) FROM tracks WHERE layer_id = ?1 AND pid = ?2",
                             CELLS(cell_integer(layers->items[i]), cell_integer(pid)), &found, error))
            return false;
    return found ||
           fail(error, "there is no process %" PRId64 " to report on; the report without --pid lists the busiest", pid);
}

static bool fill_sections(const Builder *builder, Error *error) {
    BatchQueries queries = {0};
    for (Index i = 0; i < builder->limits.count; i++) {
        Section *section = &builder->report->sections.items[i];
        int64_t limit = builder->limits.items[i];
        if (section->sql.length)
            PUSH(queries, (BatchQuery){buffer_string(&section->sql), limit == NO_NUMBER ? NO_INDEX : (Index)limit,
                                       &section->rows, &section->has_more});
    }
    bool ok = session_batch(builder->session, &queries, error);
    free(queries.items);
    return ok;
}

bool report_build(Session *session, const LayerIds *layers, const ReportOptions *options, Report *report,
                  Error *error) {
    Builder builder = {.session = session, .options = options, .report = report};
    bool ok = check_pid(session, layers, options->pid, error) &&
              load_statements(session, "schema/reports/", &report->sources, error);
    for (Index i = 0; ok && i < layers->count; i++)
        ok = add_layer(&builder, layers->items[i], error);
    ok = ok && fill_sections(&builder, error);
    free(builder.limits.items);
    buffer_free(&builder.layer);
    return ok;
}

void report_free(Report *report) {
    for (Index i = 0; i < report->sections.count; i++) {
        Section *section = &report->sections.items[i];
        free(section->layer);
        buffer_free(&section->sql);
        table_free(&section->rows);
    }
    free(report->sections.items);
    statements_free(&report->sources);
}
