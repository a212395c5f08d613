#include "session/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/number.h"

static const char *const suffixes[] = {"", "-journal", "-wal", "-shm"};

Header read_header(const char *path) {
    enum { WRITE_VERSION_OFFSET = 18, ROLLBACK_JOURNAL = 1, APPLICATION_ID_OFFSET = 68 };
    char header[APPLICATION_ID_OFFSET + 4];
    int file = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return HEADER_UNKNOWN;
    bool whole = read(file, header, sizeof header) == (ssize_t)sizeof header;
    close(file);
    if (!whole || memcmp(header, "SQLite format 3", 16) != 0)
        return HEADER_UNKNOWN;
    if (memcmp(header + APPLICATION_ID_OFFSET, "tsdb", 4) == 0)
        return HEADER_SESSION;
    bool is_unmarked = memcmp(header + APPLICATION_ID_OFFSET, "\0\0\0", 4) == 0;
    return is_unmarked && header[WRITE_VERSION_OFFSET] == ROLLBACK_JOURNAL ? HEADER_UNMARKED : HEADER_OTHER_DATABASE;
}

bool is_any_session(const char *path) {
    Buffer db = {0};
    bool found = false;
    for (size_t i = 0; !found && i < COUNT_OF(suffixes); i++, db.length = 0) {
        buffer_add(&db, text_before(text_of(path), strlen(path) - strlen(suffixes[i])));
        found = text_ends(text_of(path), suffixes[i]) && read_header(buffer_string(&db)) == HEADER_SESSION;
    }
    buffer_free(&db);
    return found;
}

bool is_part_of_session(const char *path, const char *db) {
    Buffer part = {0};
    add_resolved_path(&part, db);
    size_t stem = part.length;
    bool found = false;
    for (size_t i = 0; !found && i < COUNT_OF(suffixes); i++, part.length = stem) {
        buffer_add_string(&part, suffixes[i]);
        found = is_same_file(path, buffer_string(&part));
    }
    buffer_free(&part);
    return found;
}

bool check_writable(const char *path, Error *error) {
    Buffer resolved = {0}, folder = {0};
    add_resolved_path(&resolved, path);
    add_folder_of(&folder, buffer_string(&resolved));
    bool exists = access(path, F_OK) == 0, ok = true;
    if (exists && access(path, R_OK) != 0)
        ok = fail(error, "cannot read %s: %s", path, strerror(errno));
    else if (exists && access(path, W_OK) != 0)
        ok = fail(error, "cannot change %s, which is read-only (%s)", path, strerror(errno));
    else if (access(buffer_string(&folder), F_OK) != 0 && errno == ENOENT)
        ok = fail(error, "cannot make %s: there is no folder %s", path, folder.bytes);
    else if (access(folder.bytes, W_OK | X_OK) != 0)
        ok = fail(error, "cannot %s %s: the folder %s is read-only (%s)%s", exists ? "change" : "make", path,
                  folder.bytes, strerror(errno), exists ? ", and a change needs a journal there" : "");
    buffer_free(&resolved);
    buffer_free(&folder);
    return ok;
}

int64_t room_beside(const char *path) {
    struct statvfs disk;
    return statvfs(path, &disk) == 0 ? (int64_t)disk.f_bavail * (int64_t)disk.f_frsize : NO_NUMBER;
}
