#include "import/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/utf8.h"
#include "import/near_miss.h"
#include "import/xctrace/toc.h"
#include "session/file.h"

bool is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int in_natural_order(const void *a, const void *b, const void *unused) {
    (void)unused;
    return text_compare_naturally(text_of(*(char *const *)a), text_of(*(char *const *)b));
}

/* A link that leads nowhere counts as a file, so that the import says what is wrong with it. */
static void list_entry(Listing *listing, const char *path, const char *db) {
    struct stat status;
    if (is_part_of_session(path, db))
        return;
    bool is_there = stat(path, &status) == 0;
    if (is_there && S_ISDIR(status.st_mode))
        PUSH(listing->folders, copy_text(text_of(path)));
    else if (is_there && (!S_ISREG(status.st_mode) || is_any_session(path)))
        return;
    else if (is_there && is_toc_file(path))
        PUSH(listing->tocs, copy_text(text_of(path)));
    else
        PUSH(listing->files, copy_text(text_of(path)));
}

bool list_folder(const char *folder, const char *db, Listing *listing, Error *error) {
    Text name = text_of(folder);
    while (text_ends(name, "/"))
        name.length--;
    if (text_ends(name, ".trace"))
        return fail_as(error, ERROR_NOT_CAPTURE, 0, TRACE_BUNDLE_ADVICE);
    DIR *entries = opendir(folder);
    if (!entries)
        return fail(error, "cannot read the folder: %s", strerror(errno));
    Buffer path = {0};
    for (const struct dirent *entry; (entry = readdir(entries)); path.length = 0) {
        buffer_printf(&path, "%.*s/%s", (int)name.length, name.bytes, entry->d_name);
        if (entry->d_name[0] != '.')
            list_entry(listing, buffer_string(&path), db);
    }
    closedir(entries);
    buffer_free(&path);
    SORT(listing->files, in_natural_order, NULL);
    SORT(listing->folders, in_natural_order, NULL);
    return true;
}

static void paths_free(Paths *paths) {
    for (Index i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
}

void listing_free(Listing *listing) {
    paths_free(&listing->files);
    paths_free(&listing->tocs);
    paths_free(&listing->folders);
}

CaptureFile capture_file(const char *path) {
    return (CaptureFile){copy_text(text_of(path)), strlen(path) - text_base_name(text_of(path)).length};
}

/* Dots also join the parts of names, as in worker0.1699.pt.trace.json, so only some endings are extensions. */
static bool is_extension(Text ending, bool is_last) {
    static const char *const known[] = {"json",  "jsonl", "ndjson", "xml",        "csv",    "log",       "txt",
                                        "trace", "pt",    "gz",     "zst",        "sqlite", "db",        "rpd",
                                        "pb",    "pprof", "prof",   "cpuprofile", "folded", "collapsed", "perf"};
    bool is_word = is_last && ending.length > 0;
    for (size_t i = 0; i < ending.length; i++)
        is_word &= is_letter(ending.bytes[i]);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        is_word |= text_is_ignoring_case(ending, known[i]);
    return is_word;
}

void add_default_name(Buffer *out, const CaptureFile *file) {
    Text below = text_of(strcmp(file->path, "-") == 0 ? "stdin" : file->path + file->name_start);
    Text name = text_base_name(below);
    utf8_add_valid(out, text_before(below, below.length - name.length));
    for (bool is_last = true;; is_last = false) {
        size_t dot = text_find_last_byte(name, '.');
        if (dot == NOT_FOUND || dot == 0 || !is_extension(text_from(name, dot + 1), is_last))
            break;
        name.length = dot;
    }
    utf8_add_valid(out, name);
}
