/* What the name of an event says about it. */
#ifndef TSDB_IMPORT_PERF_EVENTS_H
#define TSDB_IMPORT_PERF_EVENTS_H

#include "base/buffer.h"

bool is_clock(Text event);
bool is_off_cpu(Text event);
bool is_switch(Text event);
bool is_tracepoint(Text event);

/* For an event of one kind of core, such as cpu_atom/cycles/P, replaces `name` with what a CPU with one kind calls it:
 * cycles:P. False for any other event. */
bool name_for_all_cores(Text event, Buffer *name);

#endif
