/* Finding a layer's metric by name. One event is one metric, however a recording spelt it. */
#ifndef TSDB_ANALYSIS_STACKS_METRICS_H
#define TSDB_ANALYSIS_STACKS_METRICS_H

#include "session/sql/query.h"

/* Whether they differ at most in settings and modifiers, as cpu-clock:ppp and cpu-clock/period=1000000/ do. */
bool is_same_event(Text a, Text b);

/* Zero-initialise it. */
typedef struct {
    Buffer name, unit; /* Empty if none was found. */
    Buffer all;        /* The names of all the layer's, for a message. */
} FoundMetric;

/* The metric called `wanted`, or else another spelling of it; for NULL the default. */
bool find_metric(Session *session, int64_t layer_id, const char *wanted, FoundMetric *found, Error *error);

/* The same, but fails if the layer has metrics and that is none of them. `subject` is for the message. */
bool require_metric(Session *session, int64_t layer_id, const char *subject, const char *wanted, FoundMetric *found,
                    Error *error);

/* Fills the rest of `found`, which has room for `count`, with the layer's metrics other than its first. */
bool find_other_metrics(Session *session, int64_t layer_id, FoundMetric *found, int count, Error *error);
void found_metric_free(FoundMetric *found);

#endif
