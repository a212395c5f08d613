#include "record/execution.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/json.h"
#include "base/subprocess.h"
#include "derive/derive.h"
#include "import/capture.h"
#include "import/folder.h"
#include "import/perf/data.h"
#include "record/exec_images.h"

enum { NOT_FOUND_STATUS = 127, SHOWN_LINES = 10, SHOWN_BYTES = 1200 };

/* Its path is absolute, since a command may change its directory. */
static bool make_folder(Execution *execution, Error *error) {
    Buffer pattern = {0};
    if (execution->parent)
        buffer_printf(&pattern, "%s/.tsdb-XXXXXX", execution->parent);
    else
        add_temporary_pattern(&pattern);
    bool ok = mkdtemp(pattern.bytes) || fail(error, "cannot make the folder %s: %s", pattern.bytes, strerror(errno));
    if (ok) {
        add_resolved_path(&execution->folder, pattern.bytes);
        buffer_printf(&execution->capture, "%s/capture", buffer_string(&execution->folder));
    }
    buffer_free(&pattern);
    const char *helper = execution->profiler->helper;
    return ok && (!helper || write_in_folder(execution->folder.bytes, "helper.cjs", text_of(embedded_text(helper))) ||
                  fail(error, "cannot write in %s: %s", execution->folder.bytes, strerror(errno)));
}

static void add_last_lines(Buffer *out, Text output) {
    output = text_trim_end(output);
    size_t start = output.length;
    for (int lines = 0; start > 0 && output.length - start < SHOWN_BYTES; start--)
        if (output.bytes[start - 1] == '\n' && ++lines == SHOWN_LINES)
            break;
    buffer_add_string(out, output.length ? ". Its last output:" : ", and printed nothing.");
    for (Text rest = text_from(output, start); rest.length;) {
        Text line = text_take_until(&rest, '\n');
        buffer_printf(out, "\n  %.*s", (int)line.length, line.bytes);
    }
}

/* The command's own failure comes first, since a profiler may pass it on, or hide it. */
static bool judge(Execution *execution, const Subprocess *run, Error *error) {
    const Profiler *profiler = execution->profiler;
    bool has_ended = measurer_collect(execution->folder.bytes, &execution->measured);
    bool is_commands_fault = execution->measured.status || !profiler_measures(profiler) || WIFSTOPPED(run->status);
    int status = execution->measured.status ? (int)execution->measured.status : run->status;
    if (!status && (has_ended || !profiler_measures(profiler)))
        return true;
    bool is_missing = !has_ended && WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS;
    Buffer message = {0};
    buffer_printf(&message, "%s ", is_commands_fault ? execution->subject : profiler->name);
    if (is_missing && !is_commands_fault)
        buffer_add_string(&message, "is not installed, or not on the PATH");
    else if (status)
        add_ending(&message, status);
    else
        buffer_add_string(&message, "ended without running the command to its end");
    add_last_lines(&message, buffer_text(&run->output));
    const char *cure = is_commands_fault ? NULL : is_missing ? profiler->missing : profiler->forbidden;
    if (cure)
        buffer_printf(&message, "\n%s With --profiler none, the command is only timed.", cure);
    error_set(error, ERROR_FAILED, 0, "%s", buffer_string(&message));
    error->has_lines = true;
    buffer_free(&message);
    return false;
}

static bool run_script(Execution *execution, const char *measurer, Error *error) {
    const struct {
        const char *name, *value;
    } settings[] = {{CAPTURE_VARIABLE, execution->capture.bytes},
                    {MEASURER_VARIABLE, measurer},
                    {FOLDER_VARIABLE, execution->folder.bytes},
                    {COMMAND_VARIABLE, execution->command}};
    Buffer script = {0}, entries[COUNT_OF(settings)] = {{0}};
    const char *variables[COUNT_OF(settings) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        buffer_printf(&entries[i], "%s=%s", settings[i].name, settings[i].value);
        variables[i] = buffer_string(&entries[i]);
    }
    add_script(&script, execution->profiler);
    Subprocess run = {.arguments = (const char *const[]){"/bin/sh", "-c", buffer_string(&script), NULL},
                      .variables = variables,
                      .keeps_only_the_end = true,
                      .patience_seconds = ENDLESS_PATIENCE};
    bool ok = (subprocess_run(&run, error) || (run.status && error->kind != ERROR_INTERRUPTED)) &&
              judge(execution, &run, error);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        buffer_free(&entries[i]);
    buffer_free(&script);
    buffer_free(&run.output);
    return ok;
}

bool execute(Execution *execution, Error *error) {
    Buffer measurer = {0};
    bool ok = make_folder(execution, error) &&
              measurer_set_up(execution->folder.bytes, execution->command, &measurer, error) &&
              run_script(execution, measurer.bytes, error);
    buffer_free(&measurer);
    return ok;
}

/* A program's own capture comes first. perf.data becomes text at once, since the next build may replace the binaries.
 */
static bool finish_capture(Execution *execution, bool *is_profilers, Error *error) {
    const char *capture = execution->capture.bytes;
    if (is_folder(capture))
        return fail(error, "%s made a folder of $" CAPTURE_VARIABLE ", which must be one file", execution->subject);
    Buffer data = {0};
    buffer_printf(&data, "%s/perf.data", execution->folder.bytes);
    *is_profilers = file_size(capture) < 0 && execution->profiler->format;
    separate_exec_images(*is_profilers ? data.bytes : capture);
    bool ok = !*is_profilers || file_size(data.bytes) < 0 || convert_perf_data(data.bytes, capture, error);
    buffer_free(&data);
    return ok && (*is_profilers || file_size(capture) >= 0 ||
                  fail(error, "%s ran, but %s wrote no capture to {capture}, which is $" CAPTURE_VARIABLE,
                       execution->subject, execution->profiler->name));
}

Layer *read_execution(Execution *execution, ReadOptions options, Error *error) {
    bool is_profilers;
    if (!finish_capture(execution, &is_profilers, error))
        return NULL;
    bool exists = file_size(execution->capture.bytes) >= 0;
    Layer *layer = exists ? read_capture(execution->capture.bytes, &options, error) : NULL;
    if (layer && is_profilers) /* Switches that were asked for, and not needed. */
        layer->notes.kinds[NOTE_SIDE_RECORDS].count = 0;
    if (layer)
        return layer;
    if (!is_profilers || (exists && error->kind != ERROR_NOT_CAPTURE)) {
        Buffer name = {0};
        buffer_printf(&name, "the capture of %s", execution->subject);
        error_name_file(error, buffer_string(&name));
        error->kind = error->kind == ERROR_DAMAGED ? ERROR_FAILED : error->kind;
        buffer_free(&name);
        return NULL;
    }
    /* It was only timed, or was over before the first sample. */
    unlink(execution->capture.bytes);
    layer = layer_new();
    layer->format = execution->profiler->format;
    derive_layer(layer, 1);
    return layer;
}

void add_measurements(Buffer *out, const Execution *execution) {
    buffer_add_byte(out, '{');
    if (profiler_measures(execution->profiler)) {
        json_add_member(out, "wall time", cell_integer(execution->measured.wall_ns));
        json_add_member(out, "CPU time", cell_integer(execution->measured.cpu_ns));
        json_add_member(out, "peak memory", cell_integer(execution->measured.peak_bytes));
    }
    buffer_add_byte(out, '}');
}

void execution_free(Execution *execution) {
    if (execution->folder.length)
        remove_folder(execution->folder.bytes);
    buffer_free(&execution->folder);
    buffer_free(&execution->capture);
}
