/* libFuzzer's entry. FUZZ_TARGET picks what to run; tests/fuzz/run.sh sets it. */
#include <stdlib.h>

#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *target = getenv("FUZZ_TARGET");
    fuzz_one(target ? target : "detect", (Text){(const char *)data, size});
    return 0;
}
