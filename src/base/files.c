#include "base/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static bool look_at(const char *path, struct stat *status) {
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

void add_folder_of(Buffer *out, const char *path) {
    size_t slash = text_find_last_byte(text_of(path), '/');
    buffer_add(out, slash == NOT_FOUND ? TEXT(".") : text_before(text_of(path), slash ? slash : 1));
}

void add_resolved_path(Buffer *out, const char *path) {
    char *whole = realpath(path, NULL);
    Buffer folder = {0};
    add_folder_of(&folder, path);
    char *resolved_folder = whole ? NULL : realpath(buffer_string(&folder), NULL);
    if (resolved_folder)
        buffer_printf(out, "%s/%s", resolved_folder, text_base_name(text_of(path)).bytes);
    else
        buffer_add_string(out, whole ? whole : path);
    buffer_free(&folder);
    free(resolved_folder);
    free(whole);
}

bool is_same_file(const char *path, const char *other_path) {
    struct stat one, other;
    if (!path || !other_path)
        return false;
    bool exists = look_at(path, &one), other_exists = look_at(other_path, &other);
    if (exists || other_exists)
        return exists && other_exists && S_ISREG(one.st_mode) && one.st_dev == other.st_dev &&
               one.st_ino == other.st_ino;
    Buffer resolved = {0}, other_resolved = {0};
    add_resolved_path(&resolved, path);
    add_resolved_path(&other_resolved, other_path);
    bool is_same = text_equals(buffer_text(&resolved), buffer_text(&other_resolved));
    buffer_free(&resolved);
    buffer_free(&other_resolved);
    return is_same;
}

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

int64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    if (!look_at(path, &status))
        return 0;
    int64_t facts[] = {(int64_t)status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts);
}

void add_temporary_pattern(Buffer *out) {
    const char *folder = getenv("TMPDIR");
    buffer_printf(out, "%s/tsdb-XXXXXX", folder && *folder ? folder : "/tmp");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_folder(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
