#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/select.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>
#include <zstd_errors.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "base/process.h"

enum { PACKED_BLOCK = 64 << 10, MAGIC_LENGTH = 4, INTERRUPT_CHECK_US = 100000, LARGEST_ZSTD_WINDOW_LOG = 30 };

struct Source {
    int file;
    ReadObserver observer;
    XXH3_state_t *hash;
    int64_t file_offset;
    Text unread; /* The part of `packed` that is still to be decoded. */
    bool is_gzip, inside_frame;
    z_stream gzip;
    ZSTD_DCtx *zstd;
    char packed[PACKED_BLOCK];
};

/* The signal may go to another thread, so never block on a pipe for long.
 * On macOS only select, not poll, reports that a named pipe's last writer has closed it. */
static bool is_ready(int file) {
    if (file >= FD_SETSIZE)
        return true;
    fd_set files;
    FD_ZERO(&files);
    FD_SET(file, &files);
    int ready = select(file + 1, &files, NULL, NULL, &(struct timeval){.tv_usec = INTERRUPT_CHECK_US});
    return ready > 0 || (ready < 0 && errno != EINTR);
}

static bool read_file(Source *source, char *into, size_t limit, size_t *length, Error *error) {
    for (;;) {
        if (interrupted())
            return fail_interrupted(error);
        if (!is_ready(source->file))
            continue;
        ssize_t count = read(source->file, into, limit);
        if (count < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (count < 0)
            return fail(error, "cannot read: %s", strerror(errno));
        *length = (size_t)count;
        source->file_offset += count;
        if (source->observer.advance)
            source->observer.advance(source->observer.context, *length);
        return true;
    }
}

static bool is_zstd(Text magic) {
    bool skippable =
        magic.length >= 4 && (magic.bytes[0] & 0xf0) == 0x50 && text_starts(text_from(magic, 1), "\x2a\x4d\x18");
    return skippable || text_starts(magic, "\x28\xb5\x2f\xfd");
}

static bool choose_decoder(Source *source, Error *error) {
    source->unread = (Text){source->packed, 0};
    for (size_t length = 1; length && source->unread.length < MAGIC_LENGTH; source->unread.length += length)
        if (!read_file(source, source->packed + source->unread.length, MAGIC_LENGTH, &length, error))
            return false;
    if (text_starts(source->unread, "\x1f\x8b")) {
        source->is_gzip = inflateInit2(&source->gzip, MAX_WBITS + 16) == Z_OK;
        return source->is_gzip || fail(error, "out of memory");
    }
    if (is_zstd(source->unread)) {
        source->zstd = ZSTD_createDCtx();
        if (!source->zstd)
            return fail(error, "out of memory");
        ZSTD_DCtx_setParameter(source->zstd, ZSTD_d_windowLogMax, LARGEST_ZSTD_WINDOW_LOG); /* For zstd --long. */
    }
    return true;
}

Source *source_open(const char *path, ReadObserver observer, Error *error) {
    Source *source = allocate(1, sizeof *source);
    source->observer = observer;
    source->file = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    bool ok = source->file >= 0 || fail(error, "cannot open: %s", strerror(errno));
    source->hash = XXH3_createState();
    ok = ok && (XXH3_64bits_reset(source->hash) == XXH_OK || fail(error, "out of memory"));
    if (ok && choose_decoder(source, error))
        return source;
    source_close(source);
    return NULL;
}

static bool fail_packed(const Source *source, const char *cause, Error *error) {
    return fail_damaged(error, 0, "the %s data is damaged at byte %" PRId64 ": %s", source->is_gzip ? "gzip" : "zstd",
                        source->file_offset - (int64_t)source->unread.length, cause);
}

static bool decode_gzip(Source *source, char *into, size_t limit, size_t *length, Error *error) {
    /* Tapes and some copiers pad a file with zeros. */
    while (!source->inside_frame && source->unread.length && !source->unread.bytes[0])
        source->unread = text_from(source->unread, 1);
    if (!source->inside_frame && !source->unread.length)
        return true;
    z_stream *gzip = &source->gzip;
    gzip->next_in = (const Bytef *)source->unread.bytes;
    gzip->avail_in = (uInt)source->unread.length;
    gzip->next_out = (Bytef *)into;
    gzip->avail_out = (uInt)limit;
    int status = inflate(gzip, Z_NO_FLUSH);
    *length = limit - gzip->avail_out;
    source->unread = (Text){(const char *)gzip->next_in, gzip->avail_in};
    source->inside_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        inflateReset(gzip);
    else if (status == Z_MEM_ERROR)
        return fail(error, "out of memory");
    else if (status != Z_OK && status != Z_BUF_ERROR)
        return fail_packed(source, gzip->msg ? gzip->msg : "it cannot be decoded", error);
    return true;
}

static bool decode_zstd(Source *source, char *into, size_t limit, size_t *length, Error *error) {
    if (!source->inside_frame && !source->unread.length)
        return true;
    ZSTD_inBuffer in = {source->unread.bytes, source->unread.length, 0};
    ZSTD_outBuffer out = {into, limit, 0};
    size_t status = ZSTD_decompressStream(source->zstd, &out, &in);
    *length = out.pos;
    source->unread = text_from(source->unread, in.pos);
    source->inside_frame = status != 0;
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return fail(error, "out of memory");
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        return fail(
            error,
            "the zstd data needs a window over the limit of 1 GiB; use `zstd -dc --long=31 FILE | tsdb import -`");
    return !ZSTD_isError(status) || fail_packed(source, ZSTD_getErrorName(status), error);
}

static bool read_packed(Source *source, char *into, size_t limit, size_t *length, Error *error) {
    while (!*length) {
        if (!source->unread.length) {
            source->unread.bytes = source->packed;
            if (!read_file(source, source->packed, sizeof source->packed, &source->unread.length, error))
                return false;
        }
        bool at_end = !source->unread.length;
        if (!(source->is_gzip ? decode_gzip : decode_zstd)(source, into, limit, length, error))
            return false;
        if (at_end && !*length)
            return !source->inside_frame || fail_packed(source, "it is cut off", error);
    }
    return true;
}

static bool read_plain(Source *source, char *into, size_t limit, size_t *length, Error *error) {
    Text head = text_before(source->unread, limit);
    if (!head.length)
        return read_file(source, into, limit, length, error);
    memcpy(into, head.bytes, head.length);
    source->unread = text_from(source->unread, head.length);
    *length = head.length;
    return true;
}

bool source_read(Source *source, Buffer *out, size_t limit, Error *error) {
    char *into = buffer_reserve(out, limit);
    size_t length = 0;
    bool ok = (source->is_gzip || source->zstd ? read_packed : read_plain)(source, into, limit, &length, error);
    XXH3_64bits_update(source->hash, into, length);
    out->length += length;
    return ok && (!interrupted() || fail_interrupted(error));
}

bool source_is_compressed(const Source *source) {
    return source->is_gzip || source->zstd;
}

uint64_t source_hash(const Source *source) {
    return XXH3_64bits_digest(source->hash);
}

void source_close(Source *source) {
    if (!source)
        return;
    if (source->is_gzip)
        inflateEnd(&source->gzip);
    ZSTD_freeDCtx(source->zstd);
    XXH3_freeState(source->hash);
    if (source->file >= 0)
        close(source->file);
    free(source);
}
