/* perf.data, which only perf can resolve into stacks. */
#ifndef TSDB_IMPORT_PERF_DATA_H
#define TSDB_IMPORT_PERF_DATA_H

#include "base/input.h"

bool is_perf_data(Input *input);

/* Writes what `perf script` makes of the file at `path`. */
bool convert_perf_data(const char *path, const char *text_path, Error *error);

/* Makes the input, which was opened from `path`, give that text instead. */
bool input_convert_perf_data(Input *input, const char *path, Error *error);

#endif
