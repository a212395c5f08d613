/* A layer's metrics, and what its stacks weigh in them. Where `metric` is NULL, all of them are meant. */
#ifndef TSDB_ANALYSIS_PICTURES_WEIGHTS_H
#define TSDB_ANALYSIS_PICTURES_WEIGHTS_H

#include "base/number.h"
#include "session/sql/query.h"

/* Fails, naming those that it has, if the layer has metrics and that is none of them. `subject` is for the message. */
bool check_metric(Session *session, int64_t layer_id, const char *subject, const char *metric, Error *error);

/* Adds the name and unit of that metric, or for NULL of the default; or nothing if there is none. */
bool load_metric(Session *session, int64_t layer_id, const char *metric, Buffer *name, Buffer *unit, Error *error);

enum { METRIC_ID, METRIC_NAME, METRIC_UNIT, METRIC_IS_DEFAULT };
Query query_metrics(Session *session, int64_t layer_id, const char *metric);

/* In the order of the stacks. Their text is there only for a single metric. */
enum { WEIGHT_STACK_TEXT, WEIGHT_AMOUNT, WEIGHT_STACK, WEIGHT_METRIC };
Query query_weights(Session *session, int64_t layer_id, const char *metric);

/* Each frame, at depth 0, and then the functions that it was inlined into. */
enum { CODE_FRAME, CODE_DEPTH, CODE_NAME, CODE_FILE, CODE_LINE, CODE_MODULE, CODE_ADDRESS };
Query query_code(Session *session, int64_t layer_id);

/* The ids of a stack's frames past its opening, innermost first. */
Query query_stack(Session *session, int64_t stack_id);

#endif
