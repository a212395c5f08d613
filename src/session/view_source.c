#include "session/view_source.h"

#include "base/buffer.h"
#include "base/embedded.h"

static void add_with_fragments(Buffer *sql, Text rest) {
    Buffer path = {0};
    for (buffer_add(sql, text_take_until(&rest, '{')); rest.length; buffer_add(sql, text_take_until(&rest, '{'))) {
        Text name = text_take_until(&rest, '}');
        if (is_digit(name.bytes[0])) {
            buffer_printf(sql, "json_extract(packed.value, '$[%.*s]')", (int)name.length, name.bytes);
            continue;
        }
        path.length = 0;
        buffer_printf(&path, "schema/fragments/%.*s.sql", (int)name.length, name.bytes);
        Text fragment = text_trim(text_of(embedded_text(buffer_string(&path))));
        text_take_until(&fragment, '\n');
        buffer_add(sql, fragment);
    }
    buffer_free(&path);
}

ViewDefinitions view_definitions(void) {
    ViewDefinitions views = {0};
    Buffer sql = {0};
    for (const EmbeddedFile *file = NULL; (file = embedded_next("schema/views/", file));)
        for (Text rest = text_of(file->text); text_take(&rest, "CREATE "); sql.length = 0) {
            Text source = text_before(rest, text_find(rest, ";\n")), name = text_from(source, strlen("VIEW "));
            add_with_fragments(&sql, source);
            PUSH(views, (ViewDefinition){copy_text(text_take_word(&name)), copy_text(buffer_text(&sql))});
            rest = text_trim_start(text_from(rest, source.length + 1));
        }
    buffer_free(&sql);
    return views;
}

void view_definitions_free(ViewDefinitions *views) {
    for (Index i = 0; i < views->count; i++) {
        free(views->items[i].name);
        free(views->items[i].sql);
    }
    free(views->items);
}
