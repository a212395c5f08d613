/* The bytes of a file or of standard input, with gzip and zstd undone and their checksums verified. */
#ifndef TSDB_BASE_SOURCE_H
#define TSDB_BASE_SOURCE_H

#include "base/error.h"

typedef struct Source Source;

/* Told how many more bytes were read from the file, on the thread that read them. */
typedef struct {
    void (*advance)(void *context, size_t bytes);
    void *context;
} ReadObserver;

/* "-" is standard input. Returns NULL on failure. */
Source *source_open(const char *path, ReadObserver observer, Error *error);

/* Adds up to `limit` bytes to `out`; none means the end. On failure, what was sound is still added. */
bool source_read(Source *source, Buffer *out, size_t limit, Error *error);

bool source_is_compressed(const Source *source);

/* The xxHash of all that was read, after decompression. */
uint64_t source_hash(const Source *source);
void source_close(Source *source);

#endif
