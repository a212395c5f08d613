#include "ingest/captures.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"
#include "import/xctrace/toc.h"
#include "session/catalog.h"
#include "session/file.h"

typedef struct {
    ImportRequest *request;
    Captures *captures;
    const char *operand;
    Paths pending;    /* Folders still to be listed, the next one last. */
    Interner visited; /* So that a link to a folder above is followed once. */
} Search;

void report_failure(ImportRequest *request, const char *path, Error *error) {
    if (path)
        error_name_file(error, strcmp(path, "-") == 0 ? "standard input" : path);
    say_error(error);
    request->has_failures = true;
}

static bool load_toc(Captures *captures, const char *path, ReadOptions *options, Error *error) {
    Toc *toc = toc_read(path, error);
    PUSH(captures->tocs, toc);
    options->toc = toc;
    return toc != NULL;
}

static bool is_first_visit(Search *search, const char *folder) {
    struct stat status = {0};
    stat(folder, &status);
    uint64_t key[] = {(uint64_t)status.st_dev, status.st_ino};
    Index known = interner_count(&search->visited);
    return intern(&search->visited, KEY(key)) == known;
}

static bool is_link(Text path) {
    char *string = copy_text(path);
    struct stat status;
    bool found = lstat(string, &status) == 0 && S_ISLNK(status.st_mode);
    free(string);
    return found;
}

/* Whether a link such as `latest` leads to a folder that the search also reaches under a name of its own. */
static bool is_second_name(const Search *search, const char *folder) {
    if (strcmp(folder, search->operand) == 0 || !is_link(text_of(folder)))
        return false;
    Buffer top = {0}, real = {0}, sibling = {0};
    char target[PATH_MAX];
    Text written = {target, (size_t)larger(0, readlink(folder, target, sizeof target))};
    add_resolved_path(&top, search->operand);
    buffer_add_string(&top, text_ends(buffer_text(&top), "/") ? "" : "/");
    add_resolved_path(&real, folder);
    Text below = buffer_text(&real), own = text_base_name(text_of(folder));
    bool found = text_take(&below, buffer_string(&top)) && !text_starts(below, ".") && !text_contains(below, "/.");
    while (text_ends(written, "/"))
        written.length--;
    Text names[] = {text_base_name(written), text_base_name(buffer_text(&real))};
    for (size_t i = 0; !found && i < COUNT_OF(names); i++, sibling.length = 0) {
        struct stat one, other;
        buffer_add(&sibling, text_before(text_of(folder), strlen(folder) - own.length));
        buffer_add(&sibling, names[i]);
        found = !text_equals(names[i], own) && !text_starts(names[i], ".") && stat(folder, &one) == 0 &&
                stat(buffer_string(&sibling), &other) == 0 && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
    }
    buffer_free(&top);
    buffer_free(&real);
    buffer_free(&sibling);
    return found;
}

static void add_files(Search *search, const char *folder, const Listing *listing, ReadOptions options) {
    Error error;
    if (!options.toc && listing->tocs.count == 1 &&
        !load_toc(search->captures, listing->tocs.items[0], &options, &error)) {
        report_failure(search->request, NULL, &error);
        return;
    }
    if (!options.toc && listing->tocs.count > 1)
        say("%s has %u tables of contents, so none is used; --toc picks one", folder, listing->tocs.count);
    Text top = text_of(search->operand);
    while (text_ends(top, "/"))
        top.length--;
    for (Index i = 0; i < listing->files.count; i++) {
        Text path = text_of(listing->files.items[i]), below = text_from(path, top.length + 1);
        Buffer run = {0};
        utf8_add_valid(&run, search->request->run_by_folder ? text_before(below, text_find_byte(below, '/'))
                                                            : text_of(search->request->run));
        if (search->request->run_by_folder && !text_contains(below, "/"))
            say("skipped %s, which is in no run's folder", listing->files.items[i]);
        else if (run.length && !catalog_check_name(buffer_string(&run), &error))
            report_failure(search->request, listing->files.items[i], &error);
        else
            PUSH(search->captures->list,
                 (Capture){.file = {copy_text(path), top.length + 1},
                           .folder = search->operand,
                           .options = options,
                           .run = run.length ? copy_text(buffer_text(&run)) : NULL,
                           .run_is_link = search->request->run_by_folder &&
                                          is_link(text_before(path, top.length + 1 + text_find_byte(below, '/')))});
        buffer_free(&run);
    }
}

static void add_folder(Search *search, const char *folder, ReadOptions options) {
    Listing listing = {0};
    Error error;
    if (list_folder(folder, search->request->db, &listing, &error))
        add_files(search, folder, &listing, options);
    else if (error.kind == ERROR_NOT_CAPTURE && strcmp(folder, search->operand) != 0)
        say("skipped %s: %s", folder, error.message);
    else
        report_failure(search->request, folder, &error);
    for (Index i = 0; i < listing.folders.count; i++) {
        if (search->request->recursive || search->request->run_by_folder)
            PUSH(search->pending, copy_text(text_of(listing.folders.items[listing.folders.count - 1 - i])));
        else
            say("skipped the folder %s; --recursive searches it", listing.folders.items[i]);
    }
    listing_free(&listing);
}

static void add_tree(ImportRequest *request, Captures *captures, const char *operand, ReadOptions options) {
    Search search = {.request = request, .captures = captures, .operand = operand};
    Index before = captures->list.count;
    bool had_failures = request->has_failures;
    request->has_failures = false;
    PUSH(search.pending, copy_text(text_of(operand)));
    while (search.pending.count) {
        char *folder = search.pending.items[--search.pending.count];
        if (is_second_name(&search, folder))
            say("skipped %s, which is a link to a folder that is imported under its own name", folder);
        else if (is_first_visit(&search, folder))
            add_folder(&search, folder, options);
        free(folder);
    }
    Error error;
    if (captures->list.count == before && !request->has_failures) {
        error_set(&error, ERROR_FAILED, 0, "the folder holds no capture");
        report_failure(request, operand, &error);
    }
    request->has_failures |= had_failures;
    free(search.pending.items);
    interner_free(&search.visited);
}

/* As `tsdb import *.xml` names it. */
static const char *lone_toc_among_operands(const ImportRequest *request) {
    const char *toc = NULL;
    for (Index i = 0; request->paths.count > 1 && i < request->paths.count; i++) {
        const char *path = request->paths.items[i];
        /* Looking into a pipe would use it up. */
        if (strcmp(path, "-") == 0 || !is_regular_file(path) || is_part_of_session(path, request->db) ||
            !is_toc_file(path))
            continue;
        if (toc)
            return NULL;
        toc = path;
    }
    return toc;
}

static bool check_is_not_session(const ImportRequest *request, const char *path, const char *role, Error *error) {
    return !path || !is_part_of_session(path, request->db) ||
           fail(error, "%s is the session itself, not %s", strcmp(path, "-") == 0 ? "standard input" : path, role);
}

bool find_captures(ImportRequest *request, Captures *captures, Error *error) {
    ReadOptions options = request->reading;
    if (!check_is_not_session(request, request->toc, "a table of contents", error) ||
        !check_is_not_session(request, request->reading.executable, "an executable", error) ||
        (request->paths.count == 1 && !check_is_not_session(request, request->paths.items[0], "a capture", error)))
        return false;
    const char *toc = request->toc ? request->toc : lone_toc_among_operands(request);
    if (toc && !load_toc(captures, toc, &options, error))
        return false;
    for (Index i = 0; i < request->paths.count; i++) {
        const char *path = request->paths.items[i];
        if (is_part_of_session(path, request->db)) /* As `tsdb import *` names it. */
            say("skipped %s, which is the session being imported into", path);
        else if (is_folder(path))
            add_tree(request, captures, path, options);
        else if (request->run_by_folder)
            return fail(error, "%s is not a folder; --run-by-folder takes one that has a folder for each run", path);
        else if (!toc || strcmp(path, toc) != 0 || request->paths.count == 1)
            PUSH(captures->list, (Capture){.file = capture_file(path),
                                           .options = options,
                                           .run = request->run ? copy_text(text_of(request->run)) : NULL});
    }
    return !request->name || captures->list.count < 2 ||
           fail_usage(error, "--name names one layer, but there are %u captures; --run labels several",
                      captures->list.count);
}

void captures_free(Captures *captures) {
    for (Index i = 0; i < captures->list.count; i++) {
        free(captures->list.items[i].file.path);
        free(captures->list.items[i].run);
    }
    for (Index i = 0; i < captures->tocs.count; i++)
        toc_free(captures->tocs.items[i]);
    free(captures->list.items);
    free(captures->tocs.items);
}
