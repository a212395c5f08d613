/* tsdb import: reads several captures at a time, and stores them in the order given. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/pool.h"
#include "base/process.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/storing.h"
#include "import/capture.h"
#include "import/folder.h"
#include "import/xctrace/toc.h"
#include "session/catalog.h"

enum { MOST_USEFUL_JOBS = 8, MAX_JOBS = 64 };

typedef struct {
    Task task;
    char *path;
    const char *folder; /* NULL if the capture was named by itself. */
    ReadOptions options;
    Layer *layer;
    Error error;
} Capture;

typedef struct {
    Call *call;
    VECTOR(Capture) captures;
    VECTOR(Toc *) tocs;
    Progress progress;
    Storing storing;
    bool folder_has_capture;
} Import;

static void report_failure(Import *import, const char *path, Error *error) {
    if (path)
        error_name_file(error, strcmp(path, "-") == 0 ? "standard input" : path);
    say_error(error);
    import->call->status = STATUS_FAILED;
}

static bool load_toc(Import *import, const char *path, ReadOptions *options, Error *error) {
    Toc *toc = toc_read(path, error);
    PUSH(import->tocs, toc);
    options->toc = toc;
    return toc != NULL;
}

static void add_folder(Import *import, const char *folder, ReadOptions options) {
    Paths files = {0}, tocs = {0};
    Error error;
    if (!list_folder(folder, &files, &tocs, &error)) {
        report_failure(import, folder, &error);
    } else if (!options.toc && tocs.count == 1 && !load_toc(import, tocs.items[0], &options, &error)) {
        report_failure(import, NULL, &error);
    } else {
        if (!options.toc && tocs.count > 1)
            say("%s has %u tables of contents, so none is used; --toc picks one", folder, tocs.count);
        for (Index i = 0; i < files.count; i++)
            PUSH(import->captures,
                 (Capture){.path = copy_text(text_of(files.items[i])), .folder = folder, .options = options});
    }
    paths_free(&files);
    paths_free(&tocs);
}

/* As `tsdb import *.xml` names it. */
static const char *lone_toc_among_operands(const Call *call) {
    const char *toc = NULL;
    for (Index i = 0; call->operands.count > 1 && i < call->operands.count; i++) {
        struct stat status; /* Looking into a pipe would use it up. */
        const char *path = call->operands.items[i];
        if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !is_toc_file(path))
            continue;
        if (toc)
            return NULL;
        toc = path;
    }
    return toc;
}

static bool find_captures(Import *import, Error *error) {
    const Call *call = import->call;
    ReadOptions options = DEFAULT_READ_OPTIONS;
    options.format = call->format;
    options.salvage = call->salvage;
    options.pid = call->pid;
    options.executable = call->executable;
    const char *toc = call->toc ? call->toc : lone_toc_among_operands(call);
    if (toc && !load_toc(import, toc, &options, error))
        return false;
    for (Index i = 0; i < call->operands.count; i++) {
        const char *path = call->operands.items[i];
        if (is_folder(path))
            add_folder(import, path, options);
        else if (!toc || strcmp(path, toc) != 0 || call->operands.count == 1)
            PUSH(import->captures, (Capture){.path = copy_text(text_of(path)), .options = options});
    }
    return !call->name || import->captures.count < 2 ||
           fail_usage(error, "--name names one layer, but there are %u captures; --run labels several",
                      import->captures.count);
}

static bool check_usage(const Call *call, Error *error) {
    Index pipes = call->toc && strcmp(call->toc, "-") == 0;
    for (Index i = 0; i < call->operands.count; i++)
        pipes += strcmp(call->operands.items[i], "-") == 0;
    if (pipes > 1)
        return fail_usage(error, "standard input can be read only once");
    if (call->jobs == 0)
        return fail_usage(error, "--jobs must be at least 1");
    return (!call->name || catalog_check_name(call->name, error)) &&
           (!call->run || catalog_check_name(call->run, error));
}

/* So that a wrong --db is refused before a long read, not after it. */
static bool check_session(Import *import, Error *error) {
    struct stat status;
    return stat(import->call->db, &status) != 0 ||
           session_open(&import->storing.session, import->call->db, SESSION_CREATE, error);
}

static int64_t total_size(const Import *import) {
    int64_t total = 0;
    for (Index i = 0; i < import->captures.count; i++) {
        struct stat status;
        if (stat(import->captures.items[i].path, &status) != 0 || !S_ISREG(status.st_mode))
            return 0;
        total += status.st_size;
    }
    return total;
}

static void read_task(Task *task) {
    Capture *capture = (Capture *)task;
    capture->layer = read_capture(capture->path, &capture->options, &capture->error);
}

static void finish_capture(Import *import, Index index) {
    Capture *capture = &import->captures.items[index];
    bool passed_over = !capture->layer && capture->folder && capture->error.kind == ERROR_NOT_CAPTURE &&
                       !is_empty_capture(capture->path);
    if (passed_over)
        say("skipped %s: %s", capture->path, capture->error.message);
    else if (!capture->layer ||
             !store_capture(&import->storing, capture->path, &capture->options, capture->layer, &capture->error))
        report_failure(import, capture->path, &capture->error);
    layer_free(capture->layer);
    capture->layer = NULL;

    import->folder_has_capture |= !passed_over;
    if (index + 1 < import->captures.count && capture->folder && capture[1].folder == capture->folder)
        return;
    if (!import->folder_has_capture) {
        error_set(&capture->error, ERROR_FAILED, 0, "the folder holds no capture");
        report_failure(import, capture->folder, &capture->error);
    }
    import->folder_has_capture = false;
}

static void import_captures(Import *import) {
    int64_t jobs = import->call->jobs == NO_NUMBER ? smaller(processor_count(), MOST_USEFUL_JOBS)
                                                   : smaller(import->call->jobs, MAX_JOBS);
    Index count = import->captures.count, at_once = (Index)larger(1, smaller(jobs, count)), done = 0;
    progress_start(&import->progress, total_size(import));
    Pool *pool = pool_start((int)at_once);
    for (Index submitted = 0; done < count; done++) {
        for (; submitted < count && submitted < done + at_once; submitted++) {
            Capture *capture = &import->captures.items[submitted];
            capture->task.run = read_task;
            capture->options.threads = (int)(jobs / at_once);
            capture->options.observer = progress_observer(&import->progress);
            pool_submit(pool, &capture->task);
        }
        pool_wait(pool, &import->captures.items[done].task);
        progress_pause(&import->progress, true);
        finish_capture(import, done);
        progress_pause(&import->progress, false);
        if (import->captures.items[done].error.kind == ERROR_INTERRUPTED)
            break;
    }
    pool_stop(pool);
    progress_finish(&import->progress);
}

static bool run_import(Call *call, Error *error) {
    Import import = {.call = call, .storing = {.call = call}};
    bool ok = check_usage(call, error) && find_captures(&import, error) && check_session(&import, error);
    if (ok)
        import_captures(&import);
    storing_finish(&import.storing);
    for (Index i = 0; i < import.captures.count; i++) {
        free(import.captures.items[i].path);
        layer_free(import.captures.items[i].layer);
    }
    for (Index i = 0; i < import.tocs.count; i++)
        toc_free(import.tocs.items[i]);
    free(import.captures.items);
    free(import.tocs.items);
    return ok;
}

const Command import_command = {
    .name = "import",
    .operands = "CAPTURE...",
    .summary = "load captures into the session, each as a layer",
    .description = "Loads each capture as a layer, whole or not at all. A capture is a file, a folder of them,\n"
                   "or - for standard input, and may be compressed with gzip or zstd. Its content tells its\n"
                   "format: a Chrome or PyTorch trace, an xctrace export, a Metal stage-counter log, ETW\n"
                   "samples (JSON lines or xperf's dump), or a Seastar stall log.",
    .examples = "tsdb import trace.json.gz\n"
                "tsdb import --run main traces/\n"
                "tsdb import gpu.xml --toc toc.xml\n"
                "journalctl -u scylla-server | tsdb import - --name today --executable /opt/scylladb/libexec/scylla",
    .min_operands = 1,
    .max_operands = NO_INDEX,
    .run = run_import,
    .options =
        {
            {"name", 0, VALUE_TEXT, "LAYER", FIELD(name), "the layer's name (default: the file's, without extensions)"},
            {"run", 0, VALUE_TEXT, "RUN", FIELD(run), "a label for the layers that measure one build"},
            {"repeat", 0, VALUE_COUNT, "N", FIELD(repeat), "which execution of the run this is (default: the next)"},
            {"rank", 0, VALUE_COUNT, "N", FIELD(rank), "which rank or node this is (default: the capture's own)"},
            {"format", 0, VALUE_CHOICE, "chrome|xctrace|metal|etw|stalls", FIELD(format),
             "read as this format, whatever the content"},
            {"replace", 0, VALUE_NONE, NULL, FIELD(replace), "replace the layer of the same name"},
            {"salvage", 0, VALUE_NONE, NULL, FIELD(salvage), "import the sound records of a damaged capture"},
            {"pid", 0, VALUE_INTEGER, "N", FIELD(pid), "xctrace and ETW: keep only this process"},
            {"toc", 0, VALUE_TEXT, "FILE", FIELD(toc), "xctrace: the recording's table of contents"},
            {"executable", 'e', VALUE_TEXT, "FILE", FIELD(executable), "stalls: the binary to resolve addresses with"},
            {"jobs", 'j', VALUE_COUNT, "N", FIELD(jobs), "how many threads to use (default: one a core, up to 8)"},
        },
};
