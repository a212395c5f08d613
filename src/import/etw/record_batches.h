/* Parses lines of JSON in batches, on several threads, and hands them over in order. */
#ifndef TSDB_IMPORT_ETW_RECORD_BATCHES_H
#define TSDB_IMPORT_ETW_RECORD_BATCHES_H

#include "import/etw/record.h"
#include "import/format.h"

/* Fails with reading->error filled in, which --salvage may then forgive. */
typedef bool (*RecordHandler)(void *context, int64_t line, Fields fields);

bool read_records(Reading *reading, RecordHandler handle, void *context);

#endif
