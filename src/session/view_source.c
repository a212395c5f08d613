#include "session/view_source.h"

#include <assert.h>

#include "base/embedded.h"
#include "session/sql_source.h"

#define HEADING_END "\n) AS\n"

enum { LEADING_COLUMNS = 2 };

/* What a source's SELECT is written for. Each parameter becomes the id of the row of `layers` that bears its name. */
typedef struct {
    const char *parameters[2];
    const char *leading_columns, *from;
} Scope;

static const Scope scopes[] = {
    {{":layer"}, "layer.name, layer.id", "layers layer"},
    {{":base_layer", ":new_layer"},
     "base_layer.name, new_layer.name",
     "layers base_layer CROSS JOIN layers new_layer ON new_layer.id <> base_layer.id"},
};

typedef VECTOR(Text) Names;

static Names list_columns(Text heading) {
    Names columns = {0};
    text_take_until(&heading, '\n');
    for (int seen = 0; heading.length;) {
        Text line = text_take_until(&heading, '\n');
        for (line = text_before(line, text_find(line, "--")); text_trim(line).length;) {
            Text name = text_trim(text_take_until(&line, ','));
            if (seen++ >= LEADING_COLUMNS)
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
                buffer_printf(sql, "%s.id", scope->parameters[i] + 1);
        if (is_parameter)
            continue;
        buffer_add_byte(sql, select.bytes[0]);
        buffer_add_string(sql, select.bytes[0] == '\n' ? "    " : "");
        select = text_from(select, 1);
    }
}

/* JSON would keep only 15 digits of a real, where quote() keeps all. LIMIT keeps each value from being computed anew
 * for each time that it is named. */
static void add_wrapped(Buffer *sql, Text select, const Names *columns, const Scope *scope) {
    buffer_printf(sql, "SELECT %s", scope->leading_columns);
    for (Index i = 0; i < columns->count; i++)
        buffer_printf(sql, ",\n    json_extract(packed.value, '$.%.*s')", QUOTED(columns->items[i]));
    buffer_printf(sql, "\nFROM %s CROSS JOIN json_each((\nWITH own_rows (", scope->from);
    for (Index i = 0; i < columns->count; i++)
        buffer_printf(sql, "%s%.*s", !i ? "" : i % 6 ? ", " : ",\n    ", QUOTED(columns->items[i]));
    buffer_add_string(sql, ") AS (\n    ");
    add_select(sql, select, scope);
    buffer_add_string(sql, ")\n-- The rest carries those rows out as JSON, so that other layers cost nothing.\n"
                           "SELECT json_group_array(json_object(");
    for (Index i = 0; i < columns->count; i++) {
        Text name = columns->items[i];
        buffer_printf(sql, "%s\n    '%.*s', iif(typeof(%.*s) = 'real', json(quote(%.*s)), %.*s)", i ? "," : "",
                      QUOTED(name), QUOTED(name), QUOTED(name), QUOTED(name));
    }
    buffer_add_string(sql, "))\nFROM (SELECT * FROM own_rows LIMIT -1))) packed");
}

static ViewDefinition define_view(Text source) {
    assert(text_starts(source, "CREATE VIEW ") && text_contains(source, HEADING_END) && text_ends(source, ";"));
    source = text_from(text_before(source, source.length - 1), strlen("CREATE "));
    Text heading = text_before(source, text_find(source, HEADING_END)), name = text_from(heading, strlen("VIEW "));
    Text select = text_from(source, heading.length + strlen(HEADING_END));
    const Scope *scope = scopes;
    while (scope < scopes + COUNT_OF(scopes) && !text_contains(select, scope->parameters[0]))
        scope++;
    Buffer sql = {0};
    buffer_add(&sql, text_before(source, source.length - select.length));
    Names columns = list_columns(heading);
    if (scope < scopes + COUNT_OF(scopes))
        add_wrapped(&sql, select, &columns, scope);
    else
        buffer_add(&sql, select);
    free(columns.items);
    buffer_string(&sql);
    return (ViewDefinition){copy_text(text_take_word(&name)), sql.bytes};
}

ViewDefinitions view_definitions(void) {
    ViewDefinitions views = {0};
    Buffer source = {0};
    for (const EmbeddedFile *file = NULL; (file = embedded_next("schema/views/", file)); source.length = 0) {
        add_expanded(&source, text_of(file->text));
        PUSH(views, define_view(text_trim(buffer_text(&source))));
    }
    buffer_free(&source);
    return views;
}

void view_definitions_free(ViewDefinitions *views) {
    for (Index i = 0; i < views->count; i++) {
        free(views->items[i].name);
        free(views->items[i].sql);
    }
    free(views->items);
}
