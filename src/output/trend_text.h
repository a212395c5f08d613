/* A trend as lines and sentences, or as rows of CSV or JSON. */
#ifndef TSDB_OUTPUT_TREND_TEXT_H
#define TSDB_OUTPUT_TREND_TEXT_H

#include "analysis/trend.h"
#include "output/print.h"

void print_trend(Sink *sink, Style style, const Trend *trend);

#endif
