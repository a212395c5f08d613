#include "analysis/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/contents.h"
#include "analysis/stacks/shown_stacks.h"
#include "base/json.h"
#include "session/sql/batch.h"

/* A page can sort and filter, so it gets more rows than a screen. */
enum { PAGE_ROWS = 100 };

typedef struct {
    Session *session;
    const ReportOptions *options;
    Report *report;
    VECTOR(int64_t) limits; /* By section. */
    Contents contents;
    Buffer layer, run;  /* Their names. For a run, the layer is its first. */
    const char *scope;  /* As the header has it. */
    Buffer *together;   /* By source: the names of the layers that it is about, as SQL. */
    Text layers;        /* Those of the one in hand. */
    const char *metric; /* That of the options, if the subject has it. */
    Index with_metric;  /* How many subjects had. */
    Error lack;         /* Why the first that has stacks had not. */
    ShownStacks stacks;
    bool shares_ranks; /* Several sections will read rank_summary. */
    Buffer runs;       /* Of all that is reported on, as SQL. */
    Buffer ids;        /* Of all the layers that are reported on, as a JSON array. */
} Builder;

static bool is_of_run(const Builder *builder) {
    return strcmp(builder->scope, "run") == 0;
}

/* Values are written in, not bound, so that the page can show the very SQL that ran. */
static void add_select(Buffer *sql, Text source, const Builder *builder, int64_t top) {
    const ReportOptions *options = builder->options;
    const Contents *layer = &builder->contents;
    const struct {
        const char *name;
        Cell value;
    } parameters[] = {{":layer", cell_text(buffer_text(&builder->layer))},
                      {":run", cell_text(buffer_text(&builder->run))},
                      {":summed", is_of_run(builder) ? cell_text(buffer_text(&builder->run)) : NULL_CELL},
                      {":metric", builder->metric ? cell_text(buffer_text(&builder->stacks.metric)) : NULL_CELL},
                      {":hot_path", cell_text(buffer_text(&builder->stacks.hot_path))},
                      {":callers", cell_string(options->drill.globs[DRILL_CALLERS])},
                      {":callees", cell_string(options->drill.globs[DRILL_CALLEES])},
                      {":lines", cell_string(options->drill.globs[DRILL_LINES])},
                      {":top", cell_integer(top)},
                      {":brief", cell_integer(options->is_brief)},
                      {":is_opening", cell_integer(options->is_brief || options->for_page)},
                      {":is_shared", cell_integer(options->for_page || options->for_markdown)},
                      {":one_percent_ns",
                       cell_integer(layer->start_ns == NO_NUMBER ? 0 : layer->end_ns / 100 - layer->start_ns / 100)}};
    while (source.length) {
        if (text_take(&source, ":layers")) {
            buffer_add(sql, builder->layers);
            continue;
        }
        if (text_take(&source, ":spellings")) {
            buffer_add(sql, buffer_text(&builder->stacks.spellings));
            continue;
        }
        size_t i = 0;
        while (i < COUNT_OF(parameters) && !text_take(&source, parameters[i].name))
            i++;
        if (i < COUNT_OF(parameters)) {
            sql_add_literal(sql, parameters[i].value);
        } else {
            buffer_add_byte(sql, source.bytes[0]);
            source = text_from(source, 1);
        }
    }
}

static Shown shown_of(const Statement *source) {
    static const char *const names[] = {"table", "page", "together", "sentences", "lead"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(statement_header(source, "shown"), names[i]))
            return (Shown)i;
    return SHOWN_AS_TABLE;
}

static bool has_scope(const Statement *source, const char *scope) {
    Text scopes = statement_header(source, "scope");
    return text_contains(scopes.bytes ? scopes : TEXT("layer"), scope);
}

static bool is_only_for_runs(const Statement *source) {
    return text_is(statement_header(source, "scope"), "run");
}

static int64_t rows_wanted(const Statement *source, const ReportOptions *options) {
    int64_t top = NO_NUMBER, brief;
    if (parse_integer(statement_header(source, "top"), &top) && shown_of(source) != SHOWN_ON_PAGE)
        top = options->top != NO_NUMBER                                  ? options->top
              : options->for_page && !text_contains(source->sql, ":top") ? PAGE_ROWS
                                                                         : top;
    return options->is_brief && parse_integer(statement_header(source, "brief"), &brief) ? brief : top;
}

static bool is_wanted(const Statement *source, const ReportOptions *options) {
    static const char *const options_names[DRILL_COUNT] = {"callers", "callees", "lines"};
    for (Drill i = 0; i < DRILL_COUNT; i++)
        if (text_is(statement_header(source, "asked by"), options_names[i]))
            return options->drill.globs[i];
    return !drills_down(&options->drill) && (shown_of(source) != SHOWN_ON_PAGE || options->for_page) &&
           (!options->section || text_is(statement_header(source, "section"), options->section));
}

static void add_section(Builder *builder, const Statement *source, int64_t layer_id, bool applies) {
    const ReportOptions *options = builder->options;
    Section section = {.key = statement_header(source, "section"),
                       .title = statement_header(source, "title"),
                       .note = statement_header(source, "note"),
                       .if_empty = statement_header(source, "if empty"),
                       .shown = shown_of(source),
                       .layer_id = layer_id,
                       .origin_ns = builder->contents.origin_ns,
                       .is_of_run = is_of_run(builder),
                       .is_ranked = statement_header(source, "top").bytes};
    int64_t top = rows_wanted(source, options);
    section.own_limit = text_contains(source->sql, ":top") ? top : NO_NUMBER;
    section.is_left_out = applies && options->is_brief && top == 0;
    if (applies && !section.is_left_out)
        add_select(&section.sql, source->sql, builder, top);
    section.layer = copy_text(buffer_text(section.is_of_run ? &builder->run : &builder->layer));
    PUSH(builder->report->sections, section);
    PUSH(builder->limits, section.own_limit == NO_NUMBER ? top : NO_NUMBER);
}

static void consider_section(Builder *builder, Index index) {
    const Statement *source = &builder->report->sources.list.items[index];
    if (!is_wanted(source, builder->options) ||
        (is_of_run(builder) ? !has_scope(source, "run") : is_only_for_runs(source)))
        return;
    /* What only a later layer of a run has is shown too. */
    bool applies = has_scope(source, builder->scope) &&
                   ((is_of_run(builder) && !is_only_for_runs(source) && builder->stacks.metric.length &&
                     text_contains(source->sql, ":spellings")) ||
                    contents_have(&builder->contents, statement_header(source, "needs")));
    Buffer *names = &builder->together[index];
    if (shown_of(source) != SHOWN_TOGETHER)
        add_section(builder, source, builder->contents.id, applies);
    else if (applies)
        sql_add(names, "%s%Q", names->length ? ", " : "", buffer_string(&builder->layer));
}

static void add_shared_sections(Builder *builder) {
    const Statements *sources = &builder->report->sources;
    builder->scope = "layer";
    for (Index i = 0; i < sources->list.count; i++) {
        builder->layers = buffer_text(&builder->together[i]);
        if (shown_of(&sources->list.items[i]) == SHOWN_TOGETHER && is_wanted(&sources->list.items[i], builder->options))
            add_section(builder, &sources->list.items[i], NO_NUMBER, builder->layers.length);
        buffer_free(&builder->together[i]);
    }
}

static bool is_summed(const ReportOptions *options, int64_t layer_id) {
    for (Index i = 0; options->summed && i < options->summed->count; i++)
        if (options->summed->items[i] == layer_id)
            return true;
    return false;
}

/* People may ask for a metric that only some of the subjects have. The others then show their own. */
static bool choose_metric(Builder *builder, const LayerIds *layers, Error *error) {
    Error lack = {0};
    builder->metric = builder->options->metric;
    if (choose_shown_metric(builder->session, layers, builder->metric, &builder->stacks,
                            builder->metric && builder->options->for_people ? &lack : error)) {
        builder->with_metric += builder->stacks.metric.length > 0;
        return true;
    }
    if (!lack.kind)
        return false;
    builder->lack = builder->lack.kind ? builder->lack : lack;
    builder->metric = NULL;
    shown_stacks_free(&builder->stacks);
    builder->stacks = (ShownStacks){0};
    return choose_shown_metric(builder->session, layers, NULL, &builder->stacks, error);
}

static bool choose_stacks(Builder *builder, int64_t layer_id, Error *error) {
    LayerIds layers = {0};
    Buffer run = {0};
    buffer_printf(&run, "run:%s", buffer_string(&builder->run));
    if (!is_of_run(builder))
        PUSH(layers, layer_id);
    bool ok = (layers.count || catalog_find_layers(builder->session, buffer_string(&run), &layers, error)) &&
              choose_metric(builder, &layers, error) &&
              (!is_of_run(builder) || drills_down(&builder->options->drill) ||
               find_shared_hot_path(builder->session, &layers, &builder->stacks, error));
    for (Index i = 0; i < layers.count; i++) {
        json_separate(&builder->ids);
        buffer_add_integer(&builder->ids, layers.items[i]);
    }
    free(layers.items);
    buffer_free(&run);
    return ok;
}

static bool add_subject(Builder *builder, int64_t layer_id, Error *error) {
    const Statements *sources = &builder->report->sources;
    builder->layer.length = builder->run.length = 0;
    builder->scope = is_summed(builder->options, layer_id) ? "run" : "layer";
    bool ok = contents_load(builder->session, layer_id, &builder->contents, error) &&
              catalog_name_of(builder->session, layer_id, &builder->layer, error) &&
              catalog_run_of(builder->session, layer_id, &builder->run, error) &&
              choose_stacks(builder, layer_id, error);
    if (ok && is_of_run(builder) && contents_have(&builder->contents, TEXT("launches other_ranks")))
        builder->shares_ranks = true;
    sql_add(&builder->runs, "%s%Q", builder->runs.length ? ", " : "", buffer_string(&builder->run));
    for (int leads = 1; leads >= 0; leads--)
        for (Index i = 0; ok && i < sources->list.count; i++)
            if ((builder->options->for_people && shown_of(&sources->list.items[i]) == SHOWN_AS_LEAD) == leads)
                consider_section(builder, i);
    contents_free(&builder->contents);
    shown_stacks_free(&builder->stacks);
    builder->stacks = (ShownStacks){0};
    return ok;
}

static bool check_section(const Statements *sources, const char *wanted, Error *error) {
    Interner keys = {0};
    Buffer known = {0};
    for (Index i = 0; i < sources->list.count; i++) {
        const Statement *source = &sources->list.items[i];
        Text key = statement_header(source, "section");
        if (shown_of(source) == SHOWN_ON_PAGE || is_only_for_runs(source) ||
            statement_header(source, "asked by").bytes || interner_find(&keys, key) != NO_INDEX)
            continue;
        intern(&keys, key);
        buffer_separate(&known, ", ");
        buffer_add(&known, key);
    }
    bool ok = interner_find(&keys, text_of(wanted)) != NO_INDEX ||
              fail_usage(error, "there is no section \"%s\"; there are %s", wanted, buffer_string(&known));
    interner_free(&keys);
    buffer_free(&known);
    return ok;
}

static bool fill_sections(Builder *builder, Error *error) {
    BatchQueries queries = {0};
    for (Index i = 0; i < builder->limits.count; i++) {
        Section *section = &builder->report->sections.items[i];
        int64_t limit = builder->limits.items[i];
        if (section->sql.length)
            PUSH(queries, (BatchQuery){buffer_string(&section->sql), limit == NO_NUMBER ? NO_INDEX : (Index)limit,
                                       &section->rows, &section->has_more, NO_CELLS});
    }
    SharedRows ranks = {"rank_summary", "run", buffer_string(&builder->runs)};
    bool ok = session_batch(builder->session, &queries, builder->shares_ranks ? &ranks : NULL, error);
    free(queries.items);
    return ok;
}

/* So that a time can be given to --from as it is printed. */
static void count_from_origin(Section *section) {
    Table *rows = &section->rows;
    for (Index i = 0; section->origin_ns != NO_NUMBER && i < rows->cells.count; i++) {
        Text column = table_column(rows, i % rows->columns.count);
        Cell *cell = &rows->cells.items[i];
        if (text_is(column, "start_ns") && cell->type == CELL_INTEGER)
            add_to(&cell->integer, -section->origin_ns);
        else if (text_is(column, "start_ms") && cell->type == CELL_REAL)
            cell->real = fmax(0, cell->real - (double)section->origin_ns / 1e6);
    }
}

bool report_build(Session *session, const LayerIds *layers, const ReportOptions *options, Report *report,
                  Error *error) {
    Builder builder = {.session = session, .options = options, .report = report};

    load_statements("schema/reports/", &report->sources);
    builder.together = allocate(report->sources.list.count, sizeof *builder.together);
    bool ok = !options->section || check_section(&report->sources, options->section, error);
    buffer_add_byte(&builder.ids, '[');
    for (Index i = 0; ok && i < layers->count; i++)
        ok = add_subject(&builder, layers->items[i], error);
    buffer_add_byte(&builder.ids, ']');
    bool has_more_subjects = options->for_page && options->summed; /* A page's layers follow its runs. */
    if (ok && builder.lack.kind && !builder.with_metric && !has_more_subjects)
        ok = fail(error, "%s", builder.lack.message);
    ok = ok && check_drill_down(session, buffer_text(&builder.ids), &options->drill, error);
    add_shared_sections(&builder);
    ok = ok && fill_sections(&builder, error);
    for (Index i = 0; options->for_people && i < report->sections.count; i++)
        count_from_origin(&report->sections.items[i]);
    free(builder.together);
    free(builder.limits.items);
    buffer_free(&builder.layer);
    buffer_free(&builder.run);
    buffer_free(&builder.ids);
    buffer_free(&builder.runs);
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
