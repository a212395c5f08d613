/* Printing rows as an aligned table, CSV, JSON or Markdown. Text from a capture stays text in each. */
#ifndef TSDB_OUTPUT_PRINT_H
#define TSDB_OUTPUT_PRINT_H

#include "base/table.h"
#include "output/sink.h"

typedef enum { STYLE_TABLE, STYLE_CSV, STYLE_JSON, STYLE_MARKDOWN, STYLE_HTML } Style;

/* As given to --format. NULL, like any name that is no style, gives STYLE_TABLE. */
Style style_named(const char *name);

static inline bool style_is_for_people(Style style) {
    return style == STYLE_TABLE || style == STYLE_MARKDOWN;
}

/* Prints one result, which may come in several batches of rows. Fill in the first four members. */
typedef struct {
    Sink *sink;
    Style style;
    /* In the styles for people: gives numbers the units that their columns' names tell, leaves out columns that
     * are NULL throughout, and shortens text even where there is no terminal. The rows must come in one batch. */
    bool readable;

    bool has_code; /* In Markdown, the columns name and structure go in code spans. */

    bool started, has_rows;
    VECTOR(size_t) widths;
} Printer;

void printer_add(Printer *printer, const Table *rows);
void printer_finish(Printer *printer);

/* A whole result, readable. */
void print_table(Sink *sink, Style style, const Table *rows);

/* For people: `level` is 1 for a document's heading and 2 for a section's. */
void print_heading(Sink *sink, Style style, int level, Text heading);
void print_paragraph(Sink *sink, Style style, Text text);
/* Unwrapped, and with a blank line after it. */
void print_first_line(Sink *sink, Style style, Text text);

/* The members of a JSON object, one for each column. */
void json_add_row(Buffer *out, const Table *rows, Index row);

#endif
