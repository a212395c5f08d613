#include "ingest/ingest.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/pool.h"
#include "base/process.h"
#include "import/capture.h"
#include "import/remains.h"
#include "ingest/progress.h"
#include "ingest/storing.h"
#include "session/placing/history.h"

enum { MOST_USEFUL_JOBS = 8, MAX_JOBS = 64 };

typedef struct {
    Task task;
    Capture *capture;
    Layer *layer;
    Error error;
    bool is_bystander; /* A file in a folder that is plainly something else. */
} Job;

typedef struct {
    ImportRequest *request;
    Captures captures;
    Progress progress;
    Storing storing;
    bool folder_has_capture;
} Import;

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
        report_failure(import->request, capture->file.path, &job->error);
    layer_free(job->layer);
    job->layer = NULL;

    import->folder_has_capture |= !job->is_bystander;
    if (capture != &LAST(import->captures.list) && capture->folder && capture[1].folder == capture->folder)
        return;
    if (!import->folder_has_capture) {
        error_set(&job->error, ERROR_FAILED, 0, "the folder holds no capture");
        report_failure(import->request, capture->folder, &job->error);
    }
    import->folder_has_capture = false;
}

static void import_captures(Import *import) {
    int64_t threads = import->request->jobs == NO_NUMBER ? smaller(processor_count(), MOST_USEFUL_JOBS)
                                                         : smaller(import->request->jobs, MAX_JOBS);
    Index count = import->captures.list.count, at_once = (Index)larger(1, smaller(threads, count));
    Job *jobs = allocate(at_once, sizeof *jobs);
    progress_start(&import->progress, total_size(&import->captures));
    Pool *pool = pool_start((int)at_once);
    for (Index submitted = 0, done = 0; done < count; done++) {
        for (; submitted < count && submitted < done + at_once; submitted++) {
            Capture *capture = &import->captures.list.items[submitted];
            capture->options.threads = (int)(threads / at_once);
            capture->options.leaves_deriving = capture->options.threads > 1;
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

/* Such as nightly-9 and nightly-10, or two dates. The order of other names, such as commit hashes, says nothing. */
static bool differ_only_in_numbers(Text a, Text b) {
    while (a.length && b.length) {
        size_t digits = text_take_digits(&a).length;
        if (!digits != !text_take_digits(&b).length || !text_equals(text_before(a, 1), text_before(b, 1)))
            return false;
        a = text_from(a, 1);
        b = text_from(b, 1);
    }
    return !a.length && !b.length;
}

/* A night that arrives late gets the place that it would have had in one import of all the folders. */
static bool find_successors(Import *import, Error *error) {
    Index count = import->captures.list.count;
    Capture *captures = import->captures.list.items;
    if (!import->request->run_by_folder || !import->storing.session.version)
        return true;
    Text *runs = allocate(count, sizeof *runs), *successors = allocate(count, sizeof *successors);
    for (Index i = 0; i < count; i++)
        runs[i] = text_of(captures[i].run);
    bool ok = history_find_successors(&import->storing.session, runs, count, successors, error);
    for (Index i = 0; ok && i < count; i++)
        captures[i].successor =
            differ_only_in_numbers(runs[i], successors[i]) && text_compare_naturally(runs[i], successors[i]) < 0
                ? successors[i]
                : NO_TEXT;
    free(runs);
    free(successors);
    return ok;
}

bool ingest(ImportRequest *request, Error *error) {
    Import import = {.request = request, .storing = {.request = request}};
    bool ok = find_captures(request, &import.captures, error) && storing_check(&import.storing, error) &&
              find_successors(&import, error);
    if (ok)
        import_captures(&import);
    storing_finish(&import.storing);
    captures_free(&import.captures);
    return ok;
}
