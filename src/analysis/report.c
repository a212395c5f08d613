#include "analysis/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "session/batch.h"
#include "session/query.h"

#define SECTION_MARK "-- section: "

/* A page can sort and filter, so it gets more rows than a screen. */
enum { PAGE_ROWS = 100 };

typedef struct {
    Session *session;
    const ReportOptions *options;
    Report *report;
    VECTOR(int64_t) limits; /* By section. */
    int64_t layer_id;
    Text layer, format;
} Builder;

/* The value of the comment line "-- name: value", or NO_TEXT. */
static Text header(Text source, const char *name) {
    while (source.length) {
        Text line = text_take_until(&source, '\n');
        if (text_take(&line, "-- ") && text_take(&line, name) && text_take(&line, ": "))
            return line;
    }
    return NO_TEXT;
}

static void add_sql_text(Buffer *sql, Text text) {
    buffer_add_byte(sql, '\'');
    for (size_t i = 0; i < text.length; i++)
        buffer_add_repeated(sql, text.bytes[i], text.bytes[i] == '\'' ? 2 : 1);
    buffer_add_byte(sql, '\'');
}

/* Values are written in, not bound, so that the page can show the very SQL that ran. */
static void add_line(Buffer *sql, Text line, const Builder *builder, int64_t top) {
    while (line.length) {
        if (text_take(&line, ":layer")) {
            add_sql_text(sql, builder->layer);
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
        if (!line.length || text_starts(line, "--") ||
            (text_contains(line, ":pid") && builder->options->pid == NO_NUMBER))
            continue;
        buffer_separate(sql, "\n");
        add_line(sql, text_before(line, line.length - text_ends(line, ";")), builder, top);
    }
}

static bool meets_condition(const Builder *builder, Text condition, int64_t *is_met, Error *error) {
    Buffer sql = {0};
    buffer_printf(&sql, "SELECT count(*) FROM layers WHERE id = ?1 AND %.*s", (int)condition.length, condition.bytes);
    bool ok =
        session_integer(builder->session, buffer_string(&sql), CELLS(cell_integer(builder->layer_id)), is_met, error);
    buffer_free(&sql);
    return ok;
}

static bool add_section(Builder *builder, Text source, Error *error) {
    const ReportOptions *options = builder->options;
    Section section = {.key = header(source, "section"),
                       .title = header(source, "title"),
                       .note = header(source, "note"),
                       .page_only = text_is(header(source, "shown"), "page"),
                       .together = text_is(header(source, "shown"), "together"),
                       .layer_id = builder->layer_id};
    int64_t top = NO_NUMBER, is_met = true;
    if (section.page_only && !options->for_page)
        return true;
    if (header(source, "when").bytes && !meets_condition(builder, header(source, "when"), &is_met, error))
        return false;
    bool limits_itself = text_contains(source, ":top");
    if (parse_integer(header(source, "top"), &top) && !section.page_only)
        top = options->top != NO_NUMBER ? options->top : options->for_page && !limits_itself ? PAGE_ROWS : top;
    if (is_met)
        add_select(&section.sql, source, builder, top);
    section.layer = copy_text(builder->layer);
    PUSH(*builder->report, section);
    PUSH(builder->limits, limits_itself ? NO_NUMBER : top);
    return true;
}

static bool lists_format(Text formats, Text format) {
    bool is_listed = !formats.bytes;
    while (formats.length)
        is_listed |= text_equals(text_take_word(&formats), format);
    return is_listed;
}

static bool add_file(Builder *builder, Text file, Error *error) {
    bool ok = true;
    if (!lists_format(header(file, "formats"), builder->format))
        return true;
    for (file = text_from(file, text_find(file, SECTION_MARK)); ok && file.length;) {
        size_t end = text_find(file, "\n" SECTION_MARK);
        ok = add_section(builder, text_before(file, end), error);
        file = text_from(text_from(file, end), 1);
    }
    return ok;
}

static bool add_layer(Builder *builder, Error *error) {
    Query layer = query_start(builder->session, "SELECT name, format FROM layers WHERE id = ?1",
                              CELLS(cell_integer(builder->layer_id)));
    bool ok = true;
    query_next(&layer);
    builder->layer = query_text(&layer, 0);
    builder->format = query_text(&layer, 1);
    for (const EmbeddedFile *file = NULL; ok && (file = embedded_next("schema/reports/", file));)
        ok = add_file(builder, text_of(file->text), error);
    return query_finish(&layer, error) && ok;
}

static bool fill_sections(const Builder *builder, Error *error) {
    BatchQueries queries = {0};
    for (Index i = 0; i < builder->limits.count; i++) {
        Section *section = &builder->report->items[i];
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
    bool ok = true;
    for (Index i = 0; ok && i < layers->count; i++) {
        builder.layer_id = layers->items[i];
        ok = add_layer(&builder, error);
    }
    ok = ok && fill_sections(&builder, error);
    free(builder.limits.items);
    return ok;
}

void report_free(Report *report) {
    for (Index i = 0; i < report->count; i++) {
        free(report->items[i].layer);
        buffer_free(&report->items[i].sql);
        table_free(&report->items[i].rows);
    }
    free(report->items);
}
