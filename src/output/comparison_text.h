/* A comparison as a table, Markdown, CSV or JSON. */
#ifndef TSDB_OUTPUT_COMPARISON_TEXT_H
#define TSDB_OUTPUT_COMPARISON_TEXT_H

#include "analysis/comparing/compare.h"
#include "output/print.h"

/* `top` is how many rows of each kind, or NO_NUMBER for a few for people and all for programs. */
void print_comparison(Sink *sink, Style style, const Comparison *comparison, int64_t top);

/* A JSON object of the sentences, the gate and the warnings, with the rows inside it. */
void print_comparison_summary(Sink *sink, const Comparison *comparison, int64_t top);

/* Fills the empty `rows` as JSON has them. */
void comparison_rows(const Comparison *comparison, int64_t top, Table *rows);

/* For tables of changes. The names of the columns are separated by spaces. Means of whole numbers are mostly whole,
 * and number_cell then gives them as such. */
void add_cells(Table *table, Cells cells);
Cell number_cell(double number);

/* On the critical path, what changed is the category. */
Cell cause_cell(const Comparison *comparison, const Change *change);

/* Such as "main (5 repeats) against branch (5 repeats), per step". */
void add_comparison_title(Buffer *out, const Comparison *comparison);

#endif
