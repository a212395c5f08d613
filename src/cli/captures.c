#include "cli/captures.h"

#include <sys/stat.h>

#include "base/utf8.h"
#include "cli/cli.h"
#include "import/xctrace/toc.h"
#include "session/catalog.h"
#include "session/file.h"

typedef struct {
    Call *call;
    Captures *captures;
    const char *operand;
    Paths pending;    /* Folders still to be listed, the next one last. */
    Interner visited; /* So that a link to a folder above is followed once. */
} Search;

void report_failure(Call *call, const char *path, Error *error) {
    if (path)
        error_name_file(error, strcmp(path, "-") == 0 ? "standard input" : path);
    say_error(error);
    call->status = STATUS_FAILED;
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

static void add_files(Search *search, const char *folder, const Listing *listing, ReadOptions options) {
    Error error;
    if (!options.toc && listing->tocs.count == 1 &&
        !load_toc(search->captures, listing->tocs.items[0], &options, &error)) {
        report_failure(search->call, NULL, &error);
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
        utf8_add_valid(&run, search->call->run_by_folder ? text_before(below, text_find_byte(below, '/'))
                                                         : text_of(search->call->run));
        if (search->call->run_by_folder && !text_contains(below, "/"))
            say("skipped %s, which is in no run's folder", listing->files.items[i]);
        else if (run.length && !catalog_check_name(buffer_string(&run), &error))
            report_failure(search->call, listing->files.items[i], &error);
        else
            PUSH(search->captures->list, (Capture){{copy_text(path), top.length + 1},
                                                   search->operand,
                                                   options,
                                                   run.length ? copy_text(buffer_text(&run)) : NULL});
        buffer_free(&run);
    }
}

static void add_folder(Search *search, const char *folder, ReadOptions options) {
    Listing listing = {0};
    Error error;
    if (list_folder(folder, search->call->db, &listing, &error))
        add_files(search, folder, &listing, options);
    else if (error.kind == ERROR_NOT_CAPTURE && strcmp(folder, search->operand) != 0)
        say("skipped %s: %s", folder, error.message);
    else
        report_failure(search->call, folder, &error);
    for (Index i = 0; i < listing.folders.count; i++) {
        if (search->call->recursive || search->call->run_by_folder)
            PUSH(search->pending, copy_text(text_of(listing.folders.items[listing.folders.count - 1 - i])));
        else
            say("skipped the folder %s; --recursive searches it", listing.folders.items[i]);
    }
    listing_free(&listing);
}

static void add_tree(Call *call, Captures *captures, const char *operand, ReadOptions options) {
    Search search = {.call = call, .captures = captures, .operand = operand};
    Index before = captures->list.count;
    int status = call->status;
    call->status = STATUS_DONE;
    PUSH(search.pending, copy_text(text_of(operand)));
    while (search.pending.count) {
        char *folder = search.pending.items[--search.pending.count];
        if (is_first_visit(&search, folder))
            add_folder(&search, folder, options);
        free(folder);
    }
    Error error;
    if (captures->list.count == before && call->status == STATUS_DONE) {
        error_set(&error, ERROR_FAILED, 0, "the folder holds no capture");
        report_failure(call, operand, &error);
    }
    call->status |= status;
    free(search.pending.items);
    interner_free(&search.visited);
}

/* As `tsdb import *.xml` names it. */
static const char *lone_toc_among_operands(const Call *call) {
    const char *toc = NULL;
    for (Index i = 0; call->operands.count > 1 && i < call->operands.count; i++) {
        struct stat status; /* Looking into a pipe would use it up. */
        const char *path = call->operands.items[i];
        if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
            is_part_of_session(path, call->db) || !is_toc_file(path))
            continue;
        if (toc)
            return NULL;
        toc = path;
    }
    return toc;
}

static bool check_is_not_session(const Call *call, const char *path, const char *role, Error *error) {
    return !path || !is_part_of_session(path, call->db) ||
           fail(error, "%s is the session itself, not %s", strcmp(path, "-") == 0 ? "standard input" : path, role);
}

bool find_captures(Call *call, Captures *captures, Error *error) {
    ReadOptions options = DEFAULT_READ_OPTIONS;
    options.format = call->format;
    options.salvage = call->salvage;
    options.pid = call->pid;
    options.executable = call->executable;

    options.communication = call->communication;
    if (!check_is_not_session(call, call->toc, "a table of contents", error) ||
        !check_is_not_session(call, call->executable, "an executable", error) ||
        (call->operands.count == 1 && !check_is_not_session(call, call->operands.items[0], "a capture", error)))
        return false;
    const char *toc = call->toc ? call->toc : lone_toc_among_operands(call);
    if (toc && !load_toc(captures, toc, &options, error))
        return false;
    for (Index i = 0; i < call->operands.count; i++) {
        const char *path = call->operands.items[i];
        if (is_part_of_session(path, call->db)) /* As `tsdb import *` names it. */
            say("skipped %s, which is the session being imported into", path);
        else if (is_folder(path))
            add_tree(call, captures, path, options);
        else if (call->run_by_folder)
            return fail(error, "%s is not a folder; --run-by-folder takes one that has a folder for each run", path);
        else if (!toc || strcmp(path, toc) != 0 || call->operands.count == 1)
            PUSH(captures->list, (Capture){.file = capture_file(path),
                                           .options = options,
                                           .run = call->run ? copy_text(text_of(call->run)) : NULL});
    }
    return !call->name || captures->list.count < 2 ||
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
