#include "base/spool.h"

#include <zstd.h>

#include "base/process.h"

enum { FAST_LEVEL = -1 };

static size_t checked(size_t result) {
    if (ZSTD_isError(result))
        fatal("out of memory");
    return result;
}

void spool_add(Spool *spool, Text bytes) {
    if (!bytes.length)
        return;
    Buffer block = {0};
    size_t room = ZSTD_compressBound(bytes.length);
    block.length = checked(ZSTD_compress(buffer_reserve(&block, room), room, bytes.bytes, bytes.length, FAST_LEVEL));
    block.bytes = reallocate(block.bytes, block.capacity = block.length);
    PUSH(spool->blocks, block);
}

bool spool_take(Spool *spool, Buffer *out) {
    if (spool->next == spool->blocks.count)
        return false;
    Buffer *block = &spool->blocks.items[spool->next++];
    size_t length = (size_t)ZSTD_getFrameContentSize(block->bytes, block->length);
    out->length += checked(ZSTD_decompress(buffer_reserve(out, length), length, block->bytes, block->length));
    buffer_free(block);
    return true;
}

void spool_free(Spool *spool) {
    for (Index i = 0; i < spool->blocks.count; i++)
        buffer_free(&spool->blocks.items[i]);
    free(spool->blocks.items);
}
