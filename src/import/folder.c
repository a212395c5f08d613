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
#include "session/session.h"

bool is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int in_natural_order(const void *first, const void *second, const void *unused) {
    (void)unused;
    Text a = text_of(*(char *const *)first), b = text_of(*(char *const *)second);
    while (a.length && b.length) {
        int order;
        if (is_digit(a.bytes[0]) && is_digit(b.bytes[0])) {
            Text number = text_take_digits(&a), other = text_take_digits(&b);
            order = number.length == other.length ? text_compare(number, other) : ORDER(number.length, other.length);
        } else {
            order = text_compare(text_before(a, 1), text_before(b, 1));
            a = text_from(a, 1);
            b = text_from(b, 1);
        }
        if (order)
            return order;
    }
    return ORDER(a.length, b.length);
}

/* A link that leads nowhere stays in, so that the import says what is wrong with it. */
static bool may_be_capture(const char *path) {
    struct stat status;
    return stat(path, &status) != 0 || (S_ISREG(status.st_mode) && !is_session_file(path));
}

bool list_folder(const char *folder, Paths *captures, Paths *tocs, Error *error) {
    Text name = text_of(folder);
    while (text_ends(name, "/"))
        name.length--;
    DIR *entries = opendir(folder);
    if (!entries)
        return fail(error, "cannot read the folder: %s", strerror(errno));
    Buffer path = {0};
    for (const struct dirent *entry; (entry = readdir(entries)); path.length = 0) {
        buffer_printf(&path, "%.*s/%s", (int)name.length, name.bytes, entry->d_name);
        if (entry->d_name[0] == '.' || !may_be_capture(buffer_string(&path)))
            continue;
        Paths *list = is_toc_file(buffer_string(&path)) ? tocs : captures;
        PUSH(*list, copy_text(buffer_text(&path)));
    }
    closedir(entries);
    buffer_free(&path);
    SORT(*captures, in_natural_order, NULL);
    if (text_ends(name, ".trace"))
        return fail(error, TRACE_BUNDLE_ADVICE);
    return captures->count || fail(error, "the folder holds no capture (folders inside it are not searched)");
}

bool is_empty_capture(const char *path) {
    struct stat status;
    Text name = text_base_name(text_of(path));
    return stat(path, &status) == 0 && status.st_size == 0 &&
           (text_contains(name, ".json") || text_contains(name, ".xml"));
}

void paths_free(Paths *paths) {
    for (Index i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
}

/* Dots also join the parts of names, as in worker0.1699.pt.trace.json, so only some endings are extensions. */
static bool is_extension(Text ending, bool is_last) {
    static const char *const known[] = {"json", "jsonl", "ndjson", "xml", "csv", "log",
                                        "txt",  "trace", "pt",     "gz",  "zst"};
    bool is_word = is_last && ending.length > 0;
    for (size_t i = 0; i < ending.length; i++)
        is_word &= is_letter(ending.bytes[i]);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        is_word |= text_is_ignoring_case(ending, known[i]);
    return is_word;
}

void add_default_name(Buffer *out, const char *path) {
    Text name = strcmp(path, "-") == 0 ? TEXT("stdin") : text_base_name(text_of(path));
    for (bool is_last = true;; is_last = false) {
        size_t dot = text_find_last_byte(name, '.');
        if (dot == NOT_FOUND || dot == 0 || !is_extension(text_from(name, dot + 1), is_last))
            break;
        name.length = dot;
    }
    utf8_add_valid(out, name);
}
