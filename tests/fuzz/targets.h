/* What the fuzzer runs on each input, and what the test suite replays on its findings. Aborts on a fault. */
#ifndef TSDB_TESTS_FUZZ_TARGETS_H
#define TSDB_TESTS_FUZZ_TARGETS_H

#include "base/text.h"

/* `target` is a format's name, "detect" to let the content decide, "toc", "repair" or "shapes". */
void fuzz_one(const char *target, Text input);
void require(bool holds, const char *what);

#endif
