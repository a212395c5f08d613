#include "session/sql/view_source.h"

#include <assert.h>
#include <pthread.h>

#include "base/embedded.h"
#include "session/sql/sql_source.h"

#define HEADING_END "\n) AS\n"

/* What a source's SELECT is written for. A parameter becomes the column `key` of the row of `layers` with that alias.
 */
typedef struct {
    const char *parameters[2], *key;
    int leading_count;
    const char *leading_columns, *from;
} Scope;

/* One layer stands for each run. */
#define IS_FIRST_OF_RUN(alias) alias ".id = (SELECT id FROM layers WHERE run = " alias ".run ORDER BY repeat, id)"

static const Scope scopes[] = {
    {{":layer"}, "id", 2, "layer.name, layer.id", "layers layer CROSS JOIN"},
    {{":base_layer", ":new_layer"},
     "id",
     2,
     "base_layer.name, new_layer.name",
     "layers base_layer CROSS JOIN layers new_layer ON new_layer.id <> base_layer.id CROSS JOIN"},
    {{":base_run", ":new_run"},
     "run",
     2,
     "base_run.run, new_run.run",
     "layers base_run CROSS JOIN layers new_run ON new_run.run <> base_run.run\n"
     "    AND " IS_FIRST_OF_RUN("base_run") "\n    AND " IS_FIRST_OF_RUN("new_run") "\nCROSS JOIN"},
    {{":run"}, "run", 1, "run.run", "(SELECT 1) CROSS JOIN layers run ON " IS_FIRST_OF_RUN("run") "\nCROSS JOIN"},
    /* With CROSS JOIN, a query could not start from a table that it joins to this view. */
    {{":leader"}, "id", 4, "leader.id, leader.run, leader.repeat, leader.format", "layers leader JOIN"},
};

typedef VECTOR(Text) Names;

static Names list_columns(Text heading, const Scope *scope) {
    Names columns = {0};
    text_take_until(&heading, '\n');
    for (int seen = 0; heading.length;) {
        Text line = text_take_until(&heading, '\n');
        for (line = text_before(line, text_find(line, "--")); text_trim(line).length;) {
            Text name = text_trim(text_take_until(&line, ','));
            if (seen++ >= scope->leading_count)
                PUSH(columns, name);
        }
    }
    return columns;
}

static void add_select(Buffer *sql, Text select, const Scope *scope) {
    while (select.length) {
        bool is_parameter = false;
        for (size_t i = 0; !is_parameter && i < COUNT_OF(scope->parameters) && scope->parameters[i]; i++)
            if ((is_parameter = text_take(&select, scope->parameters[i])))
                buffer_printf(sql, "%s.%s", scope->parameters[i] + 1, scope->key);
        if (is_parameter)
            continue;
        buffer_add_byte(sql, select.bytes[0]);
        select = text_from(select, 1);
    }
}

/* Merging renumbers rows, so kept rows store an id as an offset from the layer's lowest. */
static void add_lowest_id(Buffer *sql, Text column, const char *sign) {
    if (text_is(column, "track_id") || text_is(column, "stack_id"))
        buffer_printf(sql, " %s (SELECT min(own.id) FROM %.*ss own WHERE own.layer_id = layer.id)", sign,
                      (int)(column.length - strlen("_id")), column.bytes);
}

typedef struct {
    Text name, select;
    Names columns;
    const Scope *scope;
    bool is_kept;
} Source;

/* The names of columns on their way through JSON. They are short, since every command parses them. */
static const char letters[] = "abcdefghijklmnopqrstuvwxyz";

/* What goes before an item of a list that has `per_line` on each line. */
static const char *separator(Index item, Index per_line) {
    return !item ? "" : item % per_line ? ", " : ",\n    ";
}

/* Each row becomes an array, or if summaries keep it an object, which outlasts a change of columns.
 * JSON would keep only 15 digits of a real, so numbers, which sort before any text, go through quote(). The + drops
 * affinity. LIMIT keeps each value from being computed anew for each time that it is named. */
static void add_packed_rows(Buffer *sql, const Source *source) {
    const Names *columns = &source->columns;
    assert(columns->count <= strlen(letters));
    if (source->is_kept)
        buffer_printf(
            sql,
            "coalesce((\nSELECT kept.content FROM kept_rows kept WHERE kept.layer_id = layer.id AND kept.view_name = '%.*s'), ",
            QUOTED(source->name));
    buffer_add_string(sql, "(\nWITH _rows (");
    for (Index i = 0; i < columns->count; i++)
        buffer_printf(sql, "%s%c", i ? ", " : "", letters[i]);
    buffer_add_string(sql, ") AS (\n");
    add_select(sql, source->select, source->scope);
    buffer_printf(
        sql,
        ")\n-- Passing the rows as JSON keeps other layers from being read.\nSELECT json_group_array(json_%s(\n    ",
        source->is_kept ? "object" : "array");
    for (Index i = 0; i < columns->count; i++) {
        buffer_add_string(sql, separator(i, source->is_kept ? 1 : 4));
        if (source->is_kept)
            buffer_printf(sql, "'%.*s', ", QUOTED(columns->items[i]));
        buffer_printf(sql, "iif(+%c < '', json(quote(%c)), %c)", letters[i], letters[i], letters[i]);
        add_lowest_id(sql, source->is_kept ? columns->items[i] : NO_TEXT, "-");
    }
    buffer_printf(sql, "))\nFROM (SELECT * FROM _rows LIMIT -1))%s", source->is_kept ? ")" : "");
}

static void add_wrapped(Buffer *sql, const Source *source) {
    buffer_printf(sql, "SELECT %s,\n    ", source->scope->leading_columns);
    for (Index i = 0; i < source->columns.count; i++) {
        buffer_add_string(sql, separator(i, source->is_kept ? 1 : 4));
        if (source->is_kept) {
            buffer_printf(sql, "json_extract(j.value, '$.%.*s')", QUOTED(source->columns.items[i]));
            add_lowest_id(sql, source->columns.items[i], "+");
        } else {
            buffer_printf(sql, "json_extract(j.value, '$[%u]')", i);
        }
    }
    buffer_printf(sql, "\nFROM %s json_each(", source->scope->from);
    add_packed_rows(sql, source);
    buffer_add_string(sql, ") j");
}

static ViewDefinition define_view(Text text) {
    Source source = {.scope = scopes, .is_kept = text_take(&text, "-- summaries: keep its rows if it has ")};
    char *kept_if = source.is_kept ? copy_text(text_take_until(&text, '\n')) : NULL;
    bool needs_events = text_take(&text, "-- summaries: have no rows\n");
    assert(text_starts(text, "CREATE VIEW ") && text_contains(text, HEADING_END) && text_ends(text, ";"));
    text = text_from(text_before(text, text.length - 1), strlen("CREATE "));
    Text heading = text_before(text, text_find(text, HEADING_END)), words = text_from(heading, strlen("VIEW "));
    source.name = text_take_word(&words);
    source.select = text_from(text, heading.length + strlen(HEADING_END));
    while (source.scope < scopes + COUNT_OF(scopes) && !text_contains(source.select, source.scope->parameters[0]))
        source.scope++;
    if (source.scope == scopes + COUNT_OF(scopes)) {
        assert(!source.is_kept);
        return (ViewDefinition){copy_text(source.name), copy_text(text), NULL, kept_if, needs_events};
    }
    Buffer sql = {0}, packing = {0};
    source.columns = list_columns(heading, source.scope);
    buffer_add(&sql, text_before(text, text.length - source.select.length));
    add_wrapped(&sql, &source);
    buffer_string(&sql);
    if (source.is_kept) {
        buffer_add_string(&packing, "SELECT ");
        add_packed_rows(&packing, &source);
        buffer_add_string(&packing, " FROM layers layer WHERE layer.id = ?1");
        buffer_string(&packing);
    }
    free(source.columns.items);
    return (ViewDefinition){copy_text(source.name), sql.bytes, packing.bytes, kept_if, needs_events};
}

static ViewDefinitions views;

#define CONTENTS_HEADER "-- contents: "

/* The rows of the view `contents` for all public views. */
static void list_views(Buffer *rows) {
    for (const EmbeddedFile *file = NULL; (file = embedded_next("schema/views/", file));) {
        Text source = text_of(file->text);
        if (!text_take(&source, CONTENTS_HEADER))
            continue;
        Text values = text_take_until(&source, '\n');
        source = text_from(source, text_find(source, "CREATE VIEW ") + strlen("CREATE VIEW "));
        Text name = text_take_word(&source);
        buffer_printf(rows, "%s('%.*s', %.*s)", rows->length ? ",\n    " : "", QUOTED(name), (int)values.length,
                      values.bytes);
    }
}

/* Each file of schema/findings/ is one SELECT. */
static void list_rules(Buffer *selects) {
    for (const EmbeddedFile *file = NULL; (file = embedded_next("schema/findings/", file));) {
        buffer_separate(selects, "\nUNION ALL\n");
        buffer_add(selects, text_trim(text_of(file->text)));
    }
}

static void add_with_list(Buffer *out, Text source, const char *placeholder, void (*list)(Buffer *out)) {
    size_t at = text_find(source, placeholder);
    Buffer listed = {0};
    if (at < source.length)
        list(&listed);
    buffer_add(out, text_before(source, at));
    buffer_add(out, buffer_text(&listed));
    buffer_add(out, text_from(text_from(source, at), strlen(placeholder)));
    buffer_free(&listed);
}

static void define_views(void) {
    Buffer stages[3] = {{0}};
    for (const EmbeddedFile *file = NULL; (file = embedded_next("schema/views/", file));) {
        Text rest = text_of(file->text);
        if (text_take(&rest, CONTENTS_HEADER))
            text_take_until(&rest, '\n');
        stages[0].length = stages[1].length = stages[2].length = 0;
        add_with_list(&stages[0], rest, ":rules", list_rules);
        add_with_list(&stages[1], buffer_text(&stages[0]), ":views", list_views);
        add_expanded(&stages[2], buffer_text(&stages[1]));
        PUSH(views, define_view(text_trim(buffer_text(&stages[2]))));
    }
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        buffer_free(&stages[i]);
}

const ViewDefinitions *view_definitions(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, define_views);
    return &views;
}
