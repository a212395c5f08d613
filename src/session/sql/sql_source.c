#include "session/sql/sql_source.h"

#include <assert.h>

#include "base/embedded.h"

enum { MOST_ARGUMENTS = 4, LINE_WIDTH = 116, INDENT = 4 };

/* What stands between the braces. */
typedef struct {
    Text name;
    Text arguments[MOST_ARGUMENTS];
    size_t count;
} Use;

/* The length of the string or comment that `text` opens with, or else 1. */
static size_t step_length(Text text) {
    if (text_starts(text, "--"))
        return text_before(text, text_find_byte(text, '\n')).length;
    if (text.bytes[0] == '\'' || text.bytes[0] == '"')
        return text_find_byte(text_from(text, 1), text.bytes[0]) + 2;
    return 1;
}

/* The offset of the first `wanted` that lies in no string, comment or braces; the length if there is none. */
static size_t find_outermost(Text text, char wanted) {
    size_t at = 0;
    for (int depth = 0; at < text.length && (depth || text.bytes[at] != wanted); at += step_length(text_from(text, at)))
        depth += (text.bytes[at] == '{') - (text.bytes[at] == '}');
    return at;
}

/* `rest` starts after the opening brace, and is left after the closing one. */
static Use take_use(Text *rest) {
    Text inside = text_before(*rest, find_outermost(*rest, '}'));
    *rest = text_from(*rest, inside.length + 1);
    Use use = {.name = text_take_until(&inside, '(')};
    for (inside = text_before(inside, inside.length - 1); inside.length; use.count++) {
        assert(use.count < MOST_ARGUMENTS);
        size_t end = find_outermost(inside, ';');
        use.arguments[use.count] = text_trim(text_before(inside, end));
        inside = text_from(inside, end + 1);
    }
    return use;
}

static Text last_line(const Buffer *out) {
    return text_from(buffer_text(out), text_find_last_byte(buffer_text(out), '\n') + 1);
}

static size_t indentation_of(Text line) {
    return line.length - text_trim_start(line).length;
}

/* Fragments would otherwise make lines too long for people to read in .schema. */
static void break_line_before(Buffer *out, Text fragment) {
    Text line = last_line(out);
    size_t indentation = indentation_of(line);
    if (indentation == line.length || line.length + text_take_until(&fragment, '\n').length <= LINE_WIDTH)
        return;
    out->length -= text_ends(line, " ");
    buffer_add_byte(out, '\n');
    buffer_add_repeated(out, ' ', indentation + INDENT);
}

static bool take_parameter(Text *rest, const Use *declared, const Use *use, Buffer *out) {
    for (size_t i = 0; i < declared->count; i++) {
        Text name = declared->arguments[i];
        if (text_starts(*rest, "{") && text_equals(text_before(text_from(*rest, 1), name.length), name) &&
            text_starts(text_from(*rest, name.length + 1), "}")) {
            buffer_add(out, use->arguments[i]);
            *rest = text_from(*rest, name.length + 2);
            return true;
        }
    }
    return false;
}

/* Adds the fragment with its arguments in place. The fragments that it uses in turn are still to be expanded. */
static void add_fragment(Buffer *out, const Use *use, size_t indentation) {
    Buffer path = {0};
    buffer_printf(&path, "schema/fragments/%.*s.sql", QUOTED(use->name));
    Text source = text_trim(text_of(embedded_text(buffer_string(&path)))), heading = text_from(source, strlen("-- {"));
    buffer_free(&path);
    Use declared = take_use(&heading);
    assert(text_equals(declared.name, use->name) && declared.count == use->count);
    while (text_starts(source, "--"))
        text_take_until(&source, '\n');
    while (source.length) {
        if (take_parameter(&source, &declared, use, out))
            continue;
        buffer_add_byte(out, source.bytes[0]);
        buffer_add_repeated(out, ' ', source.bytes[0] == '\n' ? indentation : 0);
        source = text_from(source, 1);
    }
}

void add_expanded(Buffer *out, Text source) {
    Buffer pending = {0};
    for (size_t at; (at = find_outermost(source, '{')) < source.length;) {
        buffer_add(out, text_before(source, at));
        Text rest = text_from(source, at + 1);
        Use use = take_use(&rest);
        Buffer next = {0};
        add_fragment(&next, &use, indentation_of(last_line(out)));
        break_line_before(out, buffer_text(&next));
        buffer_add(&next, rest);
        buffer_free(&pending);
        pending = next;
        source = buffer_text(&pending);
    }
    buffer_add(out, source);
    buffer_free(&pending);
}

Query query_file(Session *session, const char *path, Cells parameters) {
    assert(embedded_text(path));
    Buffer sql = {0};
    add_expanded(&sql, text_of(embedded_text(path)));
    Query query = query_start(session, buffer_string(&sql), parameters);
    buffer_free(&sql);
    return query;
}

static Statement split_off_comments(Text text) {
    Text sql = text_trim(text);
    while (text_starts(sql, "--")) {
        text_take_until(&sql, '\n');
        sql = text_trim_start(sql);
    }
    return (Statement){text_before(text, (size_t)(sql.bytes - text.bytes)),
                       text_before(sql, sql.length - text_ends(sql, ";"))};
}

void load_statements(const char *prefix, Statements *statements) {
    for (const EmbeddedFile *file = NULL; (file = embedded_next(prefix, file));)
        add_expanded(&statements->text, text_of(file->text));
    for (Text rest = text_of(buffer_string(&statements->text)); rest.length;) {
        size_t end = find_outermost(rest, ';') + 1;
        Statement statement = split_off_comments(text_before(rest, end));
        if (statement.sql.length)
            PUSH(statements->list, statement);
        rest = text_from(rest, end);
    }
}

bool run_statements(Session *session, const char *prefix, Cells parameters, Error *error) {
    Statements statements = {0};
    bool ok = true;
    load_statements(prefix, &statements);
    for (Index i = 0; ok && i < statements.list.count; i++) /* SQLite stops at the semicolon that follows each. */
        ok = session_execute(session, statements.list.items[i].sql.bytes, parameters, error);
    statements_free(&statements);
    return ok;
}

void statements_free(Statements *statements) {
    buffer_free(&statements->text);
    free(statements->list.items);
}

Text statement_header(const Statement *statement, const char *name) {
    for (Text rest = statement->comments; rest.length;) {
        Text line = text_take_until(&rest, '\n');
        if (text_take(&line, "-- ") && text_take(&line, name) && text_take(&line, ": "))
            return line;
    }
    return NO_TEXT;
}
