/* Self-contained HTML pages. They carry their data as JSON, which the scripts in src/output/page/ draw. */
#ifndef TSDB_OUTPUT_HTML_PAGES_H
#define TSDB_OUTPUT_HTML_PAGES_H

#include "analysis/comparing/compare.h"
#include "analysis/comparing/trend.h"
#include "analysis/report.h"
#include "output/html/data.h"

bool print_report_page(Sink *sink, Session *session, const LayerIds *layers, ReportOptions options, Error *error);

/* `top` is how many rows of each kind, or NO_NUMBER. */
bool print_comparison_page(Sink *sink, Session *session, const Comparison *comparison, int64_t top, Error *error);

bool print_trend_page(Sink *sink, Session *session, const Trend *trend, Error *error);

#endif
