/* A trend as lines and sentences, or as rows of CSV or JSON. */
#ifndef TSDB_OUTPUT_TREND_TEXT_H
#define TSDB_OUTPUT_TREND_TEXT_H

#include "analysis/comparing/trend.h"
#include "output/print.h"

void print_trend(Sink *sink, Style style, const Trend *trend);

/* A JSON object of the sentences, the gate and the warnings, with the rows inside it. */
void print_trend_summary(Sink *sink, const Trend *trend);

/* Its name, and its tags in parentheses. */
void add_run_label(Buffer *out, Style style, const Trend *trend, Index run);

/* Fills the empty `rows` as JSON has them. */
/* `as_judged` gives the figures that each verdict rests on, and says which, in place of the totals. */
void trend_rows(const Trend *trend, bool as_judged, Table *rows);

/* Such as "At v7, step time went from ...". */
void add_shift_sentence(Buffer *out, Style style, const Trend *trend, Index shift);

/* What could not be seen, and why there are no shifts, if there are none. */
void add_trend_doubts(Buffer *out, const Trend *trend);
void add_trend_title(Buffer *out, const Trend *trend);

#endif
