#include "output/html/data.h"

#include "base/embedded.h"
#include "base/json.h"
#include "base/utf8.h"

enum { LONGEST_NAME = 1500, SHORTEST_NAME = 60, MOST_ROWS = 25000, ATTEMPTS = 16 };

/* "<" could end the script element, and occurs in JSON only inside strings. */
static void add_escaped(Buffer *out, Text json) {
    for (size_t at; (at = text_find_byte(json, '<')) != NOT_FOUND; json = text_from(json, at + 1)) {
        buffer_add(out, text_before(json, at));
        buffer_add_string(out, "\\u003c");
    }
    buffer_add(out, json);
}

void add_fitted(Buffer *out, size_t budget, void (*write)(PageData *data, const void *subject), const void *subject) {
    PageData data = {.detail = 1};
    size_t start = out->length;
    for (int attempt = 0; attempt < ATTEMPTS && (!attempt || out->length - start > budget); attempt++) {
        out->length = start;
        data.json.length = 0;
        write(&data, subject);
        add_escaped(out, buffer_text(&data.json));
        data.detail *= fmin(0.6, 0.9 * (double)budget / (double)(out->length - start));
    }
    buffer_free(&data.json);
}

Index scaled(const PageData *data, Index most) {
    return (Index)fmax(1, most * data->detail);
}

void data_add_name(PageData *data, Text name) {
    Text kept = utf8_cut(name, SHORTEST_NAME + scaled(data, LONGEST_NAME));
    json_separate(&data->json);
    json_add_string(&data->json, kept);
    if (kept.length < name.length) {
        data->json.length--;
        buffer_add_string(&data->json, "\\u2026\"");
    }
}

void data_add_used_names(PageData *data, const Interner *names, const Interner *used) {
    buffer_add_string(&data->json, ",\"names\":[");
    for (Index i = 0; i < interner_count(used); i++) {
        Index name;
        memcpy(&name, interner_key(used, i).bytes, sizeof name);
        data_add_name(data, interner_key(names, name));
    }
    buffer_add_byte(&data->json, ']');
}

void data_move_text(PageData *data, const char *key, Buffer *text) {
    json_add_member(&data->json, key, cell_text(buffer_text(text)));
    text->length = 0;
}

static void add_cell(PageData *data, Cell cell) {
    if (cell.type == CELL_TEXT) {
        data_add_name(data, cell.text);
        return;
    }
    /* JavaScript would round a larger one, such as a clock reading. */
    const char *quote = cell.type == CELL_INTEGER && fabs(cell_number(cell)) > 0x1p53 ? "\"" : "";
    json_separate(&data->json);
    buffer_add_string(&data->json, quote);
    json_add_cell(&data->json, cell);
    buffer_add_string(&data->json, quote);
}

void data_add_rows(PageData *data, const Table *rows, bool has_more) {
    Buffer *out = &data->json;
    Index count = (Index)smaller(table_row_count(rows), scaled(data, MOST_ROWS));
    json_add_member(out, "more", cell_integer(has_more || count < table_row_count(rows)));
    buffer_add_string(out, ",\"columns\":[");
    for (Index column = 0; column < rows->columns.count; column++)
        data_add_name(data, table_column(rows, column));
    buffer_add_string(out, "],\"rows\":[");
    for (Index row = 0; row < count; row++) {
        buffer_add_string(out, row ? ",[" : "[");
        for (Index column = 0; column < rows->columns.count; column++)
            add_cell(data, table_cell(rows, row, column));
        buffer_add_byte(out, ']');
    }
    buffer_add_byte(out, ']');
}

#define PAGE_FOLDER "src/output/page/"

/* A page is one file, so each module goes in as a data: URL, under the name "#FILE" by which the others import it. */
static void add_import_map(Buffer *out) {
    buffer_add_string(out, "{\"imports\":{");
    for (const EmbeddedFile *file = NULL; (file = embedded_next(PAGE_FOLDER, file));) {
        if (!text_ends(text_of(file->path), ".js"))
            continue;
        json_separate(out);
        buffer_printf(out, "\n\"#%s\":\"data:text/javascript,", file->path + strlen(PAGE_FOLDER));
        for (const unsigned char *byte = (const unsigned char *)file->text; *byte; byte++)
            buffer_printf(out, *byte < ' ' || *byte > '~' || strchr("\"\\%#<?", *byte) ? "%%%02x" : "%c", *byte);
        buffer_add_byte(out, '"');
    }
    buffer_add_string(out, "}}");
}

static void add_narrowed(Sink *sink) {
    Buffer json = {0};
    json_add_cell(&json, cell_string(sink->narrowed));
    add_escaped(&sink->text, buffer_text(&json));
    buffer_free(&json);
}

void print_page(Sink *sink, Text json) {
    for (Text rest = text_of(embedded_text(PAGE_FOLDER "page.html")); rest.length;) {
        Text line = text_take_until(&rest, '\n');
        if (text_is(line, "/* styles */"))
            buffer_add_string(&sink->text, embedded_text(PAGE_FOLDER "page.css"));
        else if (text_is(line, "/* narrowed */"))
            add_narrowed(sink);
        else if (text_is(line, "/* modules */"))
            add_import_map(&sink->text);
        else
            buffer_add(&sink->text, text_is(line, "/* data */") ? json : line);
        buffer_add_byte(&sink->text, '\n');
    }
}
