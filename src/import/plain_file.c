#include "import/plain_file.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"

enum { BLOCK_BYTES = 128 << 10 };

/* `copy` may be NULL. */
static bool drain(Input *input, FILE *copy) {
    bool ok = true;
    for (Text block; ok && (block = input_peek(input, BLOCK_BYTES)).length; input_skip(input, block.length))
        ok = !copy || fwrite(block.bytes, 1, block.length, copy) == block.length;
    return ok;
}

static bool fail_to_write(const PlainFile *file, int cause, Error *error) {
    return fail(error, "cannot unpack it to %s: %s; TMPDIR picks another folder", file->path.bytes, strerror(cause));
}

bool plain_file_make(PlainFile *file, Error *error) {
    add_temporary_pattern(&file->path);
    int made = mkstemp(file->path.bytes);
    file->is_temporary = made >= 0;
    return (made >= 0 && close(made) == 0) || fail_to_write(file, errno, error);
}

bool plain_file_of(PlainFile *file, const char *path, Input *input, Error *error) {
    if (strcmp(path, "-") != 0 && !source_is_compressed(input->source) && is_regular_file(path)) {
        add_resolved_path(&file->path, path);
        buffer_string(&file->path);
        return drain(input, NULL);
    }
    if (!plain_file_make(file, error))
        return false;
    FILE *copy = fopen(file->path.bytes, "wb");
    bool ok = copy && drain(input, copy);
    int cause = errno;
    if (copy && fclose(copy) != 0 && ok) {
        ok = false;
        cause = errno;
    }
    return ok || fail_to_write(file, cause, error);
}

void plain_file_release(PlainFile *file) {
    if (file->is_temporary)
        unlink(file->path.bytes);
    buffer_free(&file->path);
}
