/* A report as a table, Markdown, CSV or JSON. */
#ifndef TSDB_OUTPUT_REPORT_TEXT_H
#define TSDB_OUTPUT_REPORT_TEXT_H

#include "analysis/report.h"
#include "output/print.h"

void print_report(Sink *sink, Style style, const Report *report);

#endif
