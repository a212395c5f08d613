/* What `tsdb stalls` asks of the session in memory that holds its one layer, and the changes that its flags make there.
 */
#ifndef TSDB_ANALYSIS_STALLS_STALL_FACTS_H
#define TSDB_ANALYSIS_STALLS_STALL_FACTS_H

#include "base/table.h"
#include "session/session.h"

typedef struct {
    int64_t stalls, long_stalls, suppressed, total_ms, min_ms, p50_ms, p95_ms, p99_ms, p999_ms, max_ms;
    double avg_ms;
    bool is_lower_bound;
} StallSummary;

/* `long_stalls` are those of at least `minimum_ms`. */
bool sum_up_stalls(Session *session, int64_t layer_id, int64_t minimum_ms, StallSummary *summary, Error *error);

/* Each fills an empty table. A frame's source lines are a function, " at file:line" or nothing, and how far out it is
 * among the inlined callers. The stacks are a folded stack, with its inlined functions marked, and its weight. */
bool find_source_lines(Session *session, int64_t layer_id, int64_t frame_id, Table *lines, Error *error);
bool find_marked_stacks(Session *session, int64_t layer_id, Table *stacks, Error *error);

/* The heaviest kernel callstacks: the frames, the reports and the ms of each. */
bool find_kernel_stacks(Session *session, int64_t layer_id, Table *stacks, Error *error);

bool add_frame_location(Buffer *out, Session *session, int64_t frame_id, Error *error);

bool make_each_report_a_stall(Session *session, Error *error);
bool drop_short_stalls(Session *session, int64_t minimum_ms, Error *error);

#endif
