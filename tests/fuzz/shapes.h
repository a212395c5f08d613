/* Holds the readers that reuse JSON shapes to what yajl alone gives. */
#ifndef TSDB_TESTS_FUZZ_SHAPES_H
#define TSDB_TESTS_FUZZ_SHAPES_H

#include "base/text.h"

/* Reads `input`, and then copies of it with other values and some damage, both as trace events and as ETW's lines.
 * Aborts on a difference. Returns how many events were copied from a model, and so never met yajl. */
int64_t fuzz_shapes(Text input, uint64_t dice);

#endif
