#include "cli/hash.h"

#include <inttypes.h>

#include "base/source.h"
#include "output/sink.h"

enum { BLOCK_BYTES = 128 << 10 };

bool print_content_hash(const char *path, Error *error) {
    Source *source = source_open(path, (ReadObserver){0}, error);
    if (!source)
        return false;
    Buffer block = {0};
    bool ok;
    while ((ok = source_read(source, &block, BLOCK_BYTES, error)) && block.length)
        block.length = 0;
    uint64_t hash = source_hash(source);
    buffer_free(&block);
    source_close(source);
    if (!ok && error->kind != ERROR_DAMAGED)
        return false;
    Sink sink = sink_for_standard_output();
    buffer_printf(&sink.text, "%016" PRIx64 "\n", hash);
    return sink_close(&sink, true, error);
}
