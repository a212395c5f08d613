#include "output/print.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/utf8.h"
#include "output/columns.h"
#include "output/readable.h"

Style style_named(const char *name) {
    static const char *const names[] = {"table", "csv", "json", "markdown", "html"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(text_of(name), names[i]))
            return (Style)i;
    return STYLE_TABLE;
}

/* A spreadsheet would run such a cell; an apostrophe in front makes it text. */
static bool reads_as_formula(Text text) {
    double number;
    Text trimmed = text_trim_start(text);
    if (text_starts(text, "\t") || text_starts(text, "\r"))
        return true;
    return trimmed.length && trimmed.bytes[0] && strchr("=+-@", trimmed.bytes[0]) && !parse_real(text, &number) &&
           !text_is(text, "-");
}

static void add_csv_text(Buffer *out, Text text) {
    bool quoted = !text.length;
    for (size_t i = 0; i < text.length; i++) /* Some locales split at semicolons, which could bare a formula. */
        quoted |= strchr("\",;\t\r\n", text.bytes[i]) != NULL;
    buffer_add_string(out, quoted ? "\"" : "");
    buffer_add_string(out, reads_as_formula(text) ? "'" : "");
    while (text.length) {
        Character character = utf8_decode(text);
        bool is_kept = character.valid && (!is_control(character.code) || strchr("\t\r\n", text.bytes[0]));
        buffer_add_string(out, character.code == '"' ? "\"" : "");
        buffer_add(out, is_kept ? text_before(text, character.length) : TEXT(REPLACEMENT_CHARACTER));
        text = text_from(text, character.length);
    }
    buffer_add_string(out, quoted ? "\"" : "");
}

/* Row NO_INDEX is the heading. */
static void add_csv_row(Buffer *out, const Table *rows, Index row) {
    for (Index column = 0; column < rows->columns.count; column++) {
        Cell cell = row == NO_INDEX ? cell_text(table_column(rows, column)) : table_cell(rows, row, column);
        buffer_add_string(out, column ? "," : "");
        if (cell.type == CELL_TEXT)
            add_csv_text(out, cell.text);
        else if (cell.type == CELL_INTEGER)
            buffer_add_integer(out, cell.integer);
        else if (cell.type == CELL_REAL)
            buffer_add_real(out, cell.real);
    }
    buffer_add_byte(out, '\n');
}

void json_add_row(Buffer *out, const Table *rows, Index row) {
    for (Index column = 0; column < rows->columns.count; column++) {
        json_separate(out);
        json_add_string(out, table_column(rows, column));
        buffer_add_byte(out, ':');
        json_add_cell(out, table_cell(rows, row, column));
    }
}

void printer_add(Printer *printer, const Table *rows) {
    Buffer *out = &printer->sink->text;
    if (style_is_for_people(printer->style))
        print_columns(printer, rows);
    else if (printer->style == STYLE_CSV && !printer->started)
        add_csv_row(out, rows, NO_INDEX);
    for (Index row = 0;
         !style_is_for_people(printer->style) && row < table_row_count(rows) && sink_flush(printer->sink); row++) {
        if (printer->style == STYLE_CSV) {
            add_csv_row(out, rows, row);
        } else {
            buffer_add_string(out, printer->has_rows ? ",\n{" : "[\n{");
            json_add_row(out, rows, row);
            buffer_add_byte(out, '}');
        }
        printer->has_rows = true;
    }
    printer->started = true;
}

void printer_finish(Printer *printer) {
    if (printer->style == STYLE_JSON)
        buffer_add_string(&printer->sink->text, printer->has_rows ? "\n]\n" : "[]\n");
    free(printer->widths.items);
}

void print_table(Sink *sink, Style style, const Table *rows) {
    Printer printer = {.sink = sink, .style = style, .readable = true};
    printer_add(&printer, rows);
    printer_finish(&printer);
}

void print_heading(Sink *sink, Style style, int level, Text heading) {
    Buffer line = {0}, *out = &sink->text;
    add_printable(&line, heading);
    if (style == STYLE_MARKDOWN) {
        buffer_add_string(out, level == 1 ? "## " : "### ");
        add_markdown_text(out, buffer_text(&line));
        buffer_add_string(out, "\n\n");
    } else {
        buffer_printf(out, level == 1 ? "== %s ==\n" : "%s\n", buffer_string(&line));
    }
    buffer_free(&line);
}

static void add_wrapped(Buffer *out, Text text, size_t width) {
    for (size_t used = 0; text_trim(text).length;) {
        Text word = text_take_word(&text);
        bool wraps = used + 1 + display_width(word) > width;
        buffer_add_string(out, !used ? "" : wraps ? "\n" : " ");
        used = (used && !wraps ? used + 1 : 0) + display_width(word);
        buffer_add(out, word);
    }
}

void print_first_line(Sink *sink, Style style, Text text) {
    Buffer line = {0};
    add_printable(&line, text);
    (style == STYLE_MARKDOWN ? add_markdown_text : buffer_add)(&sink->text, buffer_text(&line));
    buffer_add_string(&sink->text, "\n\n");
    buffer_free(&line);
}

void print_paragraph(Sink *sink, Style style, Text text) {
    Buffer line = {0}, *out = &sink->text;
    add_printable(&line, text);
    if (style == STYLE_MARKDOWN) {
        buffer_add_string(out, text_ends(buffer_text(out), "\n\n") ? "" : "\n");
        add_markdown_text(out, buffer_text(&line));
    } else {
        add_wrapped(out, buffer_text(&line), page_width(sink));
    }
    buffer_add_byte(out, '\n');
    buffer_free(&line);
}
