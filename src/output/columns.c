#include "output/columns.h"

#include <stdlib.h>

#include "base/json.h"
#include "output/readable.h"

enum {
    GAP = 2,
    USUAL_WIDTH = 120,
    NARROWEST = 16,
    LONGEST_NUMBER = 24,
    MARKDOWN_CELL_WIDTH = 80,
    WIDEST_PADDING = 200
};

typedef enum { UNIT_RAW, UNIT_QUANTITY, UNIT_DURATION, UNIT_BYTES, UNIT_PERCENT } Unit;

typedef struct {
    Index source;
    Text heading;
    Unit unit;
    double scale;
    bool is_numeric;
    bool is_prose; /* A last column of sentences, which runs on instead of being cut. */
    bool is_whole; /* Never cut, as numbers are not. */
    size_t width;
} Column;

typedef VECTOR(Column) Columns;

size_t page_width(const Sink *sink) {
    int64_t columns;
    if (sink_width(sink))
        return sink_width(sink);
    return parse_integer(text_of(getenv("COLUMNS")), &columns) && columns > 0 ? (size_t)columns : USUAL_WIDTH;
}

void add_code_span(Buffer *out, Text printable, bool in_table) {
    size_t fence = 1;
    for (size_t i = 0, run = 0; i < printable.length; i++) {
        run = printable.bytes[i] == '`' ? run + 1 : 0;
        fence = run >= fence ? run + 1 : fence;
    }
    buffer_add_repeated(out, '`', printable.length ? fence : 0);
    buffer_add_string(out, fence > 1 ? " " : "");
    for (size_t i = 0; i < printable.length; i++) {
        buffer_add_string(out, in_table && printable.bytes[i] == '|' ? "\\" : "");
        buffer_add_byte(out, printable.bytes[i]);
    }
    buffer_add_string(out, fence > 1 ? " " : "");
    buffer_add_repeated(out, '`', printable.length ? fence : 0);
}

static void add_escaped(Buffer *out, Text printable) {

    for (size_t i = 0; i < printable.length; i++) {
        char c = printable.bytes[i];
        bool in_word = i && i + 1 < printable.length &&
                       (is_letter(printable.bytes[i - 1]) || is_digit(printable.bytes[i - 1])) &&
                       (is_letter(printable.bytes[i + 1]) || is_digit(printable.bytes[i + 1]));
        if (c == '<' || c == '>' || c == '&')
            buffer_add_string(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else if (strchr("\\`*[]|~$!", c) || (c == '_' && !in_word))
            buffer_printf(out, "\\%c", c);
        else
            buffer_add_byte(out, c);
    }
}

/* GitHub makes links of @name and #12 even when they are escaped, but not in a code span. */
void add_markdown_text(Buffer *out, Text printable) {
    while (printable.length) {
        Text word = text_before(printable, text_find_byte(printable, ' '));
        if (text_contains(word, "@") || text_contains(word, "#"))
            add_code_span(out, word, true);
        else
            add_escaped(out, word);
        buffer_add(out, text_before(text_from(printable, word.length), 1));
        printable = text_from(printable, word.length + 1);
    }
}

static bool is_identifier(Text name) {
    static const char *const names[] = {"id",   "pid",    "tid",  "device", "step",
                                        "rank", "repeat", "core", "shard",  "command_buffer"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(name, names[i]))
            return true;
    return text_ends(name, "_id") || text_ends(name, "_pid") || text_ends(name, "_qpc");
}

static void choose_unit(Column *column) {
    Text name = column->heading;
    column->scale = text_ends(name, "_ns") ? 1 : text_ends(name, "_us") ? 1e3 : text_ends(name, "_ms") ? 1e6 : 0;
    if (column->scale > 0) {
        column->unit = UNIT_DURATION;
        column->heading.length -= strlen("_ns");
    } else if (text_ends(name, "bytes")) {
        column->unit = UNIT_BYTES;
    } else if (text_ends(name, "percent")) {
        column->unit = UNIT_PERCENT;
    } else if (!is_identifier(name)) {
        column->unit = UNIT_QUANTITY;
    }
}

static void add_value(Buffer *out, const Column *column, Cell cell) {
    double number = cell_number(cell);
    if (cell.type == CELL_TEXT)
        add_printable(out, cell.text);
    else if (cell.type == CELL_NULL)
        return;
    else if (column->unit == UNIT_DURATION)
        add_duration(out, number * column->scale);
    else if (column->unit == UNIT_BYTES)
        add_size(out, number);
    else if (column->unit == UNIT_PERCENT)
        buffer_printf(out, "%.1f%%", number);
    else if (column->unit == UNIT_QUANTITY)
        add_quantity(out, number);
    else if (cell.type == CELL_INTEGER)
        buffer_add_integer(out, cell.integer);
    else
        buffer_add_real(out, number);
}

/* Row NO_INDEX is the heading. */
static Text cell_as_text(Buffer *scratch, const Table *rows, Index row, const Column *column) {
    scratch->length = 0;
    add_value(scratch, column, row == NO_INDEX ? cell_text(column->heading) : table_cell(rows, row, column->source));
    return buffer_text(scratch);
}

/* Text such as "+3.2%" lines up like a number. */
static bool reads_as_number(Cell cell) {
    if (cell.type != CELL_TEXT)
        return true;
    Text digits = text_from(cell.text, text_starts(cell.text, "+") || text_starts(cell.text, "-"));
    return digits.length && digits.length < LONGEST_NUMBER && is_digit(digits.bytes[0]) && !text_starts(digits, "0x");
}

static Columns measure(const Printer *printer, const Table *rows, Buffer *scratch) {
    Columns columns = {0};
    for (Index source = 0; source < rows->columns.count; source++) {
        Column column = {.source = source, .heading = table_column(rows, source), .is_numeric = true};
        if (printer->readable)
            choose_unit(&column);
        column.is_prose =
            printer->readable && (text_is(column.heading, "message") || text_is(column.heading, "problem") ||
                                  text_is(column.heading, "structure") || text_is(column.heading, "outliers"));
        column.is_whole = printer->readable && (text_is(column.heading, "verdict") ||
                                                text_is(column.heading, "cause") || text_is(column.heading, "runs"));
        column.width = display_width(cell_as_text(scratch, rows, NO_INDEX, &column));
        bool has_values = !printer->readable || !table_row_count(rows);
        for (Index row = 0; row < table_row_count(rows); row++) {
            Cell cell = table_cell(rows, row, source);
            size_t width = display_width(cell_as_text(scratch, rows, row, &column));
            column.width = width > column.width ? width : column.width;
            column.is_numeric &= reads_as_number(cell);
            has_values |= cell.type != CELL_NULL;
        }
        column.is_whole |= column.is_numeric;
        if (has_values)
            PUSH(columns, column);
    }
    return columns;
}

static size_t width_under(const Columns *columns, size_t cap) {
    size_t total = 0;
    for (Index i = 0; i < columns->count; i++)
        if (!columns->items[i].is_prose)
            total += (i ? GAP : 0) +
                     (columns->items[i].is_whole || columns->items[i].width < cap ? columns->items[i].width : cap);
    return total;
}

/* Narrows the widest text columns first. Numbers are never cut. */
static void narrow(Columns *columns, size_t cap, size_t room) {
    while (cap > NARROWEST && width_under(columns, cap) > room)
        cap--;
    for (Index i = 0; i < columns->count; i++)
        if (!columns->items[i].is_whole && !columns->items[i].is_prose && columns->items[i].width > cap)
            columns->items[i].width = cap;
}

static void print_row(Printer *printer, const Table *rows, Index row, const Columns *columns, Buffer scratch[2]) {
    Buffer *out = &printer->sink->text;
    size_t owed = 0; /* Spaces wait for the text after them, so that no line ends in any. */
    for (Index i = 0; i < columns->count; i++) {
        const Column *column = &columns->items[i];
        scratch[1].length = 0;
        add_shortened(&scratch[1], cell_as_text(&scratch[0], rows, row, column), column->width);
        Text text = buffer_text(&scratch[1]);
        if (printer->style == STYLE_MARKDOWN) {
            buffer_add_string(out, "| ");
            if (row != NO_INDEX && printer->has_code &&
                (text_is(column->heading, "name") || text_is(column->heading, "structure")))
                add_code_span(out, text, true);
            else
                add_markdown_text(out, text);
            buffer_add_string(out, i + 1 < columns->count ? " " : " |");
            continue;
        }
        size_t width = display_width(text),
               padding = printer->widths.items[i] > width ? printer->widths.items[i] - width : 0;
        owed += column->is_numeric ? padding : 0;
        buffer_add_repeated(out, ' ', text.length ? owed : 0);
        buffer_add(out, text);
        owed = (text.length ? 0 : owed) + GAP + (column->is_numeric ? 0 : padding);
    }
    buffer_add_byte(out, '\n');
}

static void print_rule(Printer *printer, const Columns *columns) {
    Buffer *out = &printer->sink->text;
    for (Index i = 0; i < columns->count; i++) {
        if (printer->style == STYLE_MARKDOWN) {
            buffer_add_string(out, columns->items[i].is_numeric ? "| ---: " : "| --- ");
        } else {
            buffer_add_repeated(out, ' ', i ? GAP : 0);
            buffer_add_repeated(
                out, '-', columns->items[i].is_prose ? columns->items[i].heading.length : printer->widths.items[i]);
        }
    }
    buffer_add_string(out, printer->style == STYLE_MARKDOWN ? "|\n" : "\n");
}

void print_columns(Printer *printer, const Table *rows) {
    Buffer scratch[2] = {{0}};
    Columns columns = measure(printer, rows, &scratch[0]);
    if (printer->style == STYLE_MARKDOWN && printer->readable)
        narrow(&columns, MARKDOWN_CELL_WIDTH, SIZE_MAX);
    else if (printer->style == STYLE_TABLE && (printer->readable || sink_width(printer->sink)))
        narrow(&columns, (size_t)smaller((int64_t)page_width(printer->sink), 10000), page_width(printer->sink));
    for (Index i = 0; i < columns.count; i++) {
        if (i == printer->widths.count)
            PUSH(printer->widths, 0);
        printer->widths.items[i] =
            (size_t)larger((int64_t)printer->widths.items[i], smaller((int64_t)columns.items[i].width, WIDEST_PADDING));
    }
    if (!printer->started && columns.count) {
        print_row(printer, rows, NO_INDEX, &columns, scratch);
        print_rule(printer, &columns);
    }
    for (Index row = 0; row < table_row_count(rows) && sink_flush(printer->sink); row++)
        print_row(printer, rows, row, &columns, scratch);
    free(columns.items);
    buffer_free(&scratch[0]);
    buffer_free(&scratch[1]);
}
