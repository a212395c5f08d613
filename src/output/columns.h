/* The two styles for people, which lay rows out in columns. */
#ifndef TSDB_OUTPUT_COLUMNS_H
#define TSDB_OUTPUT_COLUMNS_H

#include "output/print.h"

void print_columns(Printer *printer, const Table *rows);

/* The width to fill: the terminal's, else $COLUMNS, else a usual one. */
size_t page_width(const Sink *sink);

void add_markdown_text(Buffer *out, Text printable);

void add_code_span(Buffer *out, Text printable, bool in_table);

#endif
