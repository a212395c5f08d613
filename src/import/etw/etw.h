/* ETW comes in two forms, which share their threads and frames. */
#ifndef TSDB_IMPORT_ETW_ETW_H
#define TSDB_IMPORT_ETW_ETW_H

#include "import/format.h"

bool read_etw_json_lines(Reading *reading);
bool read_xperf_dump(Reading *reading);
bool is_xperf_line(Text line);

/* Zero-initialise it. */
typedef struct {
    Interner keys;
} EtwThreads;

/* ETW layers have no other tracks, so a thread's index is its track's. `process_name` may be NO_TEXT. */
Index etw_track(Layer *layer, EtwThreads *threads, int64_t pid, int64_t tid, Text process_name);

/* A frame for a symbol such as "ntdll!NtWait", or for none. */
Frame etw_frame(Layer *layer, Text symbol);

#endif
