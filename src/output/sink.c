#include "output/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"
#include "session/file.h"

enum { FLUSH_BYTES = 1 << 16 };

Sink sink_for_standard_output(void) {
    return (Sink){.file = STDOUT_FILENO};
}

static mode_t mode_of_new_files(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static void open_temporary(Sink *sink, mode_t mode) {
    char *resolved = realpath(sink->path, NULL); /* So that a symbolic link stays one. */
    buffer_add_string(&sink->target, resolved ? resolved : sink->path);
    free(resolved);
    Text target = buffer_text(&sink->target);
    buffer_add(&sink->temporary, text_before(target, text_find_last_byte(target, '/') + 1));
    buffer_add_string(&sink->temporary, ".tsdb-XXXXXX");
    buffer_string(&sink->target);
    buffer_string(&sink->temporary);
    sink->file = mkstemp(sink->temporary.bytes);
    if (sink->file < 0)
        return;
    fatal_removes(sink->temporary.bytes);
    fchmod(sink->file, mode);
}

bool sink_open(Sink *sink, const char *path, Error *error) {
    *sink = sink_for_standard_output();
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return true;
    *sink = (Sink){.file = -1, .path = path};
    if (is_any_session(path))
        return fail(error, "%s is a session or its journal, and -o never overwrites one", path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        sink->file = open(path, O_WRONLY | O_CLOEXEC);
    else if (!exists || access(path, W_OK) == 0)
        open_temporary(sink, exists ? status.st_mode & 0777 : mode_of_new_files());
    return sink->file >= 0 || fail(error, "cannot write %s: %s", path, strerror(errno));
}

void sink_write_out(Sink *sink) {
    for (Text rest = buffer_text(&sink->text); rest.length && !sink->failure;) {
        ssize_t written = write(sink->file, rest.bytes, rest.length);
        rest = text_from(rest, written < 0 ? 0 : (size_t)written);
        if (rest.length && interrupted())
            sink->failure = EINTR;
        else if (written < 0 && errno != EINTR)
            sink->failure = errno;
    }
    sink->text.length = 0;
}

bool sink_flush(Sink *sink) {
    if (interrupted())
        sink->failure = EINTR;
    if (sink->text.length >= FLUSH_BYTES)
        sink_write_out(sink);
    return !sink->failure;
}

bool sink_close(Sink *sink, bool ok, Error *error) {
    if (ok)
        sink_write_out(sink);
    if (sink->path && sink->file >= 0 && close(sink->file) != 0 && !sink->failure)
        sink->failure = errno;
    if (sink->temporary.length && sink->file >= 0) {
        if (ok && !sink->failure && rename(sink->temporary.bytes, sink->target.bytes) != 0)
            sink->failure = errno;
        if (!ok || sink->failure)
            unlink(sink->temporary.bytes);
        fatal_removes(NULL);
    }
    buffer_free(&sink->text);
    buffer_free(&sink->temporary);
    buffer_free(&sink->target);
    if (!ok || !sink->failure || sink->failure == EPIPE)
        return ok;
    if (sink->failure == EINTR)
        return fail_interrupted(error);
    return fail(error, "cannot write %s: %s", sink->path ? sink->path : "to standard output", strerror(sink->failure));
}

void sink_close_after_change(Sink *sink, bool has_landed) {
    Error error;
    if (!sink_close(sink, has_landed, &error) && has_landed)
        say("the change was made, but not reported%s%s", error.kind == ERROR_INTERRUPTED ? "" : ": ",
            error.kind == ERROR_INTERRUPTED ? "" : error.message);
}

size_t sink_width(const Sink *sink) {
    struct winsize size;
    return isatty(sink->file) && ioctl(sink->file, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
