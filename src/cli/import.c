/* tsdb import: reads several captures at a time, and stores them in the order given. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/pool.h"
#include "base/process.h"
#include "cli/captures.h"
#include "cli/progress.h"
#include "cli/storing.h"
#include "import/capture.h"
#include "import/naming.h"
#include "import/remains.h"
#include "session/catalog.h"
#include "session/file.h"

enum { MOST_USEFUL_JOBS = 8, MAX_JOBS = 64 };

typedef struct {
    Task task;
    Capture *capture;
    Layer *layer;
    Error error;
    bool is_bystander; /* A file in a folder that is plainly something else. */
} Job;

typedef struct {
    Call *call;
    Captures captures;
    Progress progress;
    Storing storing;
    bool folder_has_capture;
} Import;

static bool check_usage(const Call *call, Error *error) {
    Index pipes = call->toc && strcmp(call->toc, "-") == 0;
    for (Index i = 0; i < call->operands.count; i++)
        pipes += strcmp(call->operands.items[i], "-") == 0;
    if (pipes > 1)
        return fail_usage(error, "standard input can be read only once");
    if (call->run_by_folder && call->run)
        return fail_usage(error, "--run-by-folder names the runs, so it does not go with --run");

    if (call->jobs == 0)
        return fail_usage(error, "--jobs must be at least 1");
    return (!call->communication || check_communication_pattern(call->communication, error)) &&
           (!call->name || catalog_check_name(call->name, error)) &&
           (!call->run || catalog_check_name(call->run, error));
}

/* So that a wrong --db is refused before a long read, not after it. */
static bool check_session(Import *import, Error *error) {
    struct stat status;
    return stat(import->call->db, &status) != 0
               ? check_writable(import->call->db, error)
               : session_open(&import->storing.session, import->call->db, SESSION_CREATE, error);
}

static int64_t total_size(const Captures *captures) {
    int64_t total = 0;
    for (Index i = 0; i < captures->list.count; i++) {
        struct stat status;
        if (stat(captures->list.items[i].file.path, &status) != 0 || !S_ISREG(status.st_mode))
            return 0;
        total += status.st_size;
    }
    return total;
}

static void read_task(Task *task) {
    Job *job = (Job *)task;
    const char *path = job->capture->file.path;
    job->layer = read_capture(path, &job->capture->options, &job->error);
    job->is_bystander = !job->layer && job->capture->folder && job->error.kind == ERROR_NOT_CAPTURE &&
                        !is_remains_of_capture(path, &job->error);
}

static void finish_job(Import *import, Job *job) {
    const Capture *capture = job->capture;
    if (job->is_bystander)
        say("skipped %s: %s", capture->file.path, job->error.message);
    else if (!job->layer || !store_capture(&import->storing, capture, job->layer, &job->error))
        report_failure(import->call, capture->file.path, &job->error);
    layer_free(job->layer);
    job->layer = NULL;

    import->folder_has_capture |= !job->is_bystander;
    if (capture != &LAST(import->captures.list) && capture->folder && capture[1].folder == capture->folder)
        return;
    if (!import->folder_has_capture) {
        error_set(&job->error, ERROR_FAILED, 0, "the folder holds no capture");
        report_failure(import->call, capture->folder, &job->error);
    }
    import->folder_has_capture = false;
}

static void import_captures(Import *import) {
    int64_t threads = import->call->jobs == NO_NUMBER ? smaller(processor_count(), MOST_USEFUL_JOBS)
                                                      : smaller(import->call->jobs, MAX_JOBS);
    Index count = import->captures.list.count, at_once = (Index)larger(1, smaller(threads, count));
    Job *jobs = allocate(at_once, sizeof *jobs);
    progress_start(&import->progress, total_size(&import->captures));
    Pool *pool = pool_start((int)at_once);
    for (Index submitted = 0, done = 0; done < count; done++) {
        for (; submitted < count && submitted < done + at_once; submitted++) {
            Capture *capture = &import->captures.list.items[submitted];
            capture->options.threads = (int)(threads / at_once);
            capture->options.leaves_deriving = capture->options.threads > 1 && !import->call->summary;
            capture->options.observer = progress_observer(&import->progress);
            jobs[submitted % at_once] = (Job){.task.run = read_task, .capture = capture};
            pool_submit(pool, &jobs[submitted % at_once].task);
        }
        Job *job = &jobs[done % at_once];
        pool_wait(pool, &job->task);
        progress_pause(&import->progress, true);
        finish_job(import, job);
        progress_pause(&import->progress, false);
        if (job->error.kind == ERROR_INTERRUPTED)
            break;
    }
    pool_stop(pool);
    progress_finish(&import->progress);
    for (Index i = 0; i < at_once; i++)
        layer_free(jobs[i].layer);
    free(jobs);
}

static bool run_import(Call *call, Error *error) {
    Import import = {.call = call, .storing = {.call = call}};
    bool ok = check_usage(call, error) && find_captures(call, &import.captures, error) && check_session(&import, error);
    if (ok)
        import_captures(&import);
    storing_finish(&import.storing);
    captures_free(&import.captures);
    return ok;
}

const Command import_command = {
    .name = "import",
    .operands = "CAPTURE...",
    .summary = "load captures into the session, each as a layer",
    .description = "Loads each capture as a layer, whole or not at all. A capture is a file, a folder of them,\n"
                   "or - for standard input, and may be compressed with gzip or zstd. Its content tells its\n"
                   "format: a Chrome, PyTorch or JAX trace, an Nsight Systems export, a rocpd database, an xctrace\n"
                   "export, a Metal stage-counter log, ETW samples (JSON lines or xperf's dump), a Seastar stall\n"
                   "log, the text of `perf script`, a pprof profile, folded stacks, or V8's .cpuprofile.",
    .examples = "tsdb import trace.json.gz\n"
                "tsdb import --run main traces/\n"
                "perf script -F +pid | tsdb import - --run main\n"
                "tsdb import gpu.xml --toc toc.xml\n"
                "journalctl -u scylla-server | tsdb import - --name today --executable /opt/scylladb/libexec/scylla",
    .min_operands = 1,
    .max_operands = NO_INDEX,
    .run = run_import,
    .options =
        {
            {"name", 0, VALUE_TEXT, "LAYER", FIELD(name), "the layer's name (default: the file's, without extensions)"},
            {"run", 0, VALUE_TEXT, "RUN", FIELD(run), "a label for the layers that measure one build"},
            {"run-by-folder", 0, VALUE_NONE, NULL, FIELD(run_by_folder),
             "make a run of each folder inside the one given"},
            {"tag", 0, VALUE_PAIRS, "KEY=VALUE", FIELD(tags), "record a commit, a date or a machine; may be repeated"},

            {"repeat", 0, VALUE_COUNT, "N", FIELD(repeat), "which execution of the run this is (default: the next)"},
            {"rank", 0, VALUE_COUNT, "N", FIELD(rank), "which rank or node this is (default: the capture's own)"},
            {"format", 0, VALUE_CHOICE, FORMAT_CHOICES, FIELD(format), "read as this format, whatever the content"},
            {"replace", 0, VALUE_NONE, NULL, FIELD(replace),
             "replace the run's layer from this source, or else of this name"},
            {"recursive", 'r', VALUE_NONE, NULL, FIELD(recursive),
             "search folders inside folders, and name layers by their paths"},
            {"summary", 0, VALUE_NONE, NULL, FIELD(summary), "store only totals, and no single events"},
            {"salvage", 0, VALUE_NONE, NULL, FIELD(salvage), "import the sound records of a damaged capture"},
            {"pid", 0, VALUE_INTEGER, "N", FIELD(pid), "xctrace, ETW and perf: keep only this process"},
            {"toc", 0, VALUE_TEXT, "FILE", FIELD(toc), "xctrace: the recording's table of contents"},
            {"executable", 'e', VALUE_TEXT, "FILE", FIELD(executable), "stalls: the binary to resolve addresses with"},
            {"communication", 0, VALUE_TEXT, "PATTERN", FIELD(communication),
             "kernels that match this regular expression communicate too"},

            {"jobs", 'j', VALUE_COUNT, "N", FIELD(jobs), "how many threads to use (default: one a core, up to 8)"},
        },
};
