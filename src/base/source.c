#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <sys/select.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/memory.h"
#include "base/process.h"

enum { PACKED_BLOCK = 64 << 10, MAGIC_LENGTH = 4, INTERRUPT_CHECK_US = 100000, LARGEST_ZSTD_WINDOW_LOG = 30 };

struct Source {
    int file;
    ReadObserver observer;
    XXH3_state_t *hash;
    int64_t file_offset;
    Text unread; /* The part of `packed` that is still to be decoded. */
    bool inside_frame, is_past_header;
    struct inflate_state *gzip;
    struct isal_gzip_header header;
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
    if (text_starts(source->unread, "\x1f\x8b"))
        source->gzip = allocate(1, sizeof *source->gzip);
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
    return fail_damaged(error, 0, "the %s data is damaged at byte %" PRId64 ": %s", source->gzip ? "gzip" : "zstd",
                        source->file_offset - (int64_t)source->unread.length, cause);
}

static bool decode_gzip(Source *source, char *into, size_t limit, size_t *length, Error *error) {
    /* Tapes and some copiers pad a file with zeros. */
    while (!source->inside_frame && source->unread.length && !source->unread.bytes[0])
        source->unread = text_from(source->unread, 1);
    if (!source->inside_frame && !source->unread.length)
        return true;
    struct inflate_state *gzip = source->gzip;
    if (!source->inside_frame) {
        isal_inflate_init(gzip);
        gzip->crc_flag = ISAL_GZIP_NO_HDR_VER;
        source->header = (struct isal_gzip_header){0};
        source->is_past_header = false;
    }
    gzip->next_in = (uint8_t *)source->packed + (source->unread.bytes - source->packed);
    gzip->avail_in = (uint32_t)source->unread.length;
    gzip->next_out = (uint8_t *)into;
    gzip->avail_out = (uint32_t)limit;
    /* isal_inflate would read the header itself, but forgets its place in one that comes in two parts. */
    int status = source->is_past_header ? ISAL_DECOMP_OK : isal_read_gzip_header(gzip, &source->header);
    if ((source->is_past_header = status == ISAL_DECOMP_OK))
        status = isal_inflate(gzip);
    *length = limit - gzip->avail_out;
    source->unread = (Text){(const char *)gzip->next_in, gzip->avail_in};
    source->inside_frame = gzip->block_state != ISAL_BLOCK_FINISH;
    return status >= 0 || fail_packed(source,
                                      !source->is_past_header             ? "a gzip header should be here"
                                      : status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong"
                                                                          : "it cannot be decoded",
                                      error);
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
        if (!(source->gzip ? decode_gzip : decode_zstd)(source, into, limit, length, error))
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
    bool ok = (source->gzip || source->zstd ? read_packed : read_plain)(source, into, limit, &length, error);
    XXH3_64bits_update(source->hash, into, length);
    out->length += length;
    return ok && (!interrupted() || fail_interrupted(error));
}

bool source_is_compressed(const Source *source) {
    return source->gzip || source->zstd;
}

uint64_t source_hash(const Source *source) {
    return XXH3_64bits_digest(source->hash);
}

void source_close(Source *source) {
    if (!source)
        return;
    free(source->gzip);
    ZSTD_freeDCtx(source->zstd);
    XXH3_freeState(source->hash);
    if (source->file >= 0)
        close(source->file);
    free(source);
}
