#include "record/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "import/folder.h"
#include "ingest/progress.h"
#include "ingest/storing.h"
#include "record/execution.h"
#include "record/run_names.h"
#include "session/sql/query.h"
#include "session/upkeep/removal.h"

/* In a session that may not be there yet. */
static bool count_layers(Session *session, const char *run, int64_t *layers, Error *error) {
    *layers = 0;
    return !session->version || session_integer(session, "SELECT count(*) FROM layers WHERE run = ?1",
                                                CELLS(cell_string(run)), layers, error);
}

static void forget_runs(Recording *recording) {
    while (recording->runs.count)
        free((char *)recording->runs.items[--recording->runs.count]);
}

/* Default names all get the same suffix. *is_taken says that one of them needs another. */
static bool name_runs(Recording *recording, Session *session, int suffix, bool *is_taken, Error *error) {
    bool ok = true, may_exist = recording->appends || recording->replaces;
    forget_runs(recording);
    for (Index i = 0; ok && i < recording->commands.count; i++) {
        Buffer name = {0};
        bool is_given = i < recording->given_runs.count, is_repeated = false;
        if (is_given)
            buffer_add_string(&name, recording->given_runs.items[i]);
        else
            add_default_run_name(&name, &recording->commands, i);
        if (!is_given && suffix > 1)
            buffer_printf(&name, "-%d", suffix);
        for (Index other = 0; other < i; other++)
            is_repeated |= text_is(buffer_text(&name), recording->runs.items[other]);
        PUSH(recording->runs, buffer_string(&name));
        int64_t layers = 0;
        ok =
            catalog_check_name(name.bytes, error) && count_layers(session, name.bytes, &layers, error) &&
            (!is_given || !is_repeated || fail_usage(error, "two commands cannot share the run %s", name.bytes)) &&
            (!is_given || !layers || may_exist ||
             fail(
                 error,
                 "the run %s exists, and may be of another build; --replace replaces it, and --append adds repeats to it",
                 name.bytes));
        *is_taken |= !is_given && (is_repeated || (layers && !may_exist));
    }
    return ok;
}

static bool choose_runs(Recording *recording, Error *error) {
    Storing storing = {.request = &recording->import};
    bool ok = storing_check(&storing, error), is_taken = true;
    for (int suffix = 1; ok && is_taken; suffix++) {
        is_taken = false;
        ok = name_runs(recording, &storing.session, suffix, &is_taken, error);
    }
    storing_finish(&storing);
    return ok;
}

static bool run_once(const Profiler *profiler, const char *command, const char *subject, Error *error) {
    Execution execution = {.profiler = profiler, .command = command, .subject = subject};
    bool ok = execute(&execution, error);
    execution_free(&execution);
    return ok;
}

static bool make_folder(const char *path, Error *error) {
    return mkdir(path, 0777) == 0 || is_folder(path) ||
           fail(error, "cannot make the folder %s: %s", path, strerror(errno));
}

bool recording_start(Recording *recording, Error *error) {
    Profiler *profiler = &recording->profiler;
    if (!choose_runs(recording, error))
        return false;
    while (profiler->is_tried_first && !run_once(profiler, "true", "a trial", error))
        if (interrupted() || !find_lesser_profiler(profiler))
            return false;
    if (profiler->shortcoming)
        say("%s", profiler->shortcoming);
    return !recording->keep || make_folder(recording->keep, error);
}

/* As KEEP/RUN/N, which `import --run-by-folder` reads. No file is overwritten. */
static bool keep_capture(const Recording *recording, const char *run, const Execution *execution, const Layer *layer,
                         Buffer *path, Error *error) {
    buffer_printf(path, "%s/", recording->keep);
    for (const char *c = run; *c; c++)
        buffer_add(path, *c == '/' || (c == run && *c == '.') ? TEXT("_") : (Text){c, 1});
    if (!make_folder(buffer_string(path), error))
        return false;
    size_t folder_length = path->length;
    for (int number = 1; path->length == folder_length || file_size(path->bytes) >= 0; number++) {
        path->length = folder_length;
        buffer_printf(path, "/%d.%s", number, layer->format);
    }
    return rename(execution->capture.bytes, path->bytes) == 0 ||
           fail(error, "cannot keep the capture as %s: %s", path->bytes, strerror(errno));
}

static bool remove_run(Session *session, const char *run, Error *error) {
    LayerIds ids = {0};
    bool ok = session_begin(session, error) && catalog_find_layers(session, run, &ids, error) &&
              remove_layers(session, &ids, error);
    free(ids.items);
    return session_finish(session, ok, error);
}

/* A run that is replaced stays until there is something to take its place. */
static bool make_room(const Recording *recording, Session *session, const char *run, int64_t *layers, Error *error) {
    if (!count_layers(session, run, layers, error))
        return false;
    if (!*layers || !recording->replaces || recording->rounds)
        return true;
    *layers = 0;
    return remove_run(session, run, error);
}

static bool store_execution(Recording *recording, const char *run, const Execution *execution, Layer *layer,
                            Error *error) {
    Storing storing = {.request = &recording->import};
    Buffer path = {0}, name = {0}, measured = {0};
    int64_t layers = 0;
    bool is_kept = recording->keep && file_size(execution->capture.bytes) >= 0;
    bool ok = (!is_kept || keep_capture(recording, run, execution, layer, &path, error)) &&
              storing_check(&storing, error) && make_room(recording, &storing.session, run, &layers, error);
    buffer_add_string(&path, is_kept ? "" : UNKEPT_SOURCE);
    buffer_printf(&name, "%s-%" PRId64, run, layers + 1);
    add_measurements(&measured, execution);
    Capture capture = {.file.path = (char *)buffer_string(&path),
                       .options = recording->import.reading,
                       .run = (char *)run,
                       .name = buffer_string(&name),
                       .measured = buffer_text(&measured)};
    ok = ok && store_capture(&storing, &capture, layer, error);
    recording->stored += ok;
    storing_finish(&storing);
    buffer_free(&path);
    buffer_free(&name);
    buffer_free(&measured);
    return ok;
}

static bool prepare(const Recording *recording, Index which, Error *error) {
    static const Profiler plain = {.template = "exec /bin/sh -c \"$" COMMAND_VARIABLE "\""};
    const Words *prepares = &recording->prepares;
    return !prepares->count ||
           run_once(&plain, prepares->items[prepares->count > 1 ? which : 0], "the --prepare command", error);
}

/* A warm-up runs under the profiler too, which may give the command what it needs. */
static bool record_one(Recording *recording, Index which, int64_t round, int64_t rounds, bool is_warm_up,
                       Error *error) {
    const char *run = recording->runs.items[which];
    Buffer status = {0}, subject = {0};
    buffer_printf(&status, "%s %" PRId64 " of %" PRId64 ": %.40s", is_warm_up ? "warm-up" : "repeat", round + 1, rounds,
                  run);
    buffer_printf(&subject, "the command of the run %s", run);
    Execution execution = {.profiler = &recording->profiler,
                           .command = recording->commands.items[which],
                           .subject = buffer_string(&subject),
                           .parent = recording->keep};
    show_status(buffer_text(&status));
    bool ok = prepare(recording, which, error) && execute(&execution, error);
    Layer *layer = ok && !is_warm_up ? read_execution(&execution, recording->import.reading, error) : NULL;
    show_status(NO_TEXT);
    ok = ok && (is_warm_up || (layer && store_execution(recording, run, &execution, layer, error)));
    layer_free(layer);
    execution_free(&execution);
    buffer_free(&status);
    buffer_free(&subject);
    return ok;
}

bool recording_warm_up(Recording *recording, int64_t rounds, Error *error) {
    for (int64_t round = 0; round < rounds; round++)
        for (Index which = 0; which < recording->commands.count; which++)
            if (!record_one(recording, which, round, rounds, true, error))
                return false;
    return true;
}

bool record_until(Recording *recording, int64_t rounds, Error *error) {
    for (; recording->rounds < rounds; recording->rounds++)
        for (Index which = 0; which < recording->commands.count; which++)
            if (!record_one(recording, which, recording->rounds, rounds, false, error))
                return false;
    return true;
}

void recording_finish(Recording *recording) {
    forget_runs(recording);
    free(recording->runs.items);
}
