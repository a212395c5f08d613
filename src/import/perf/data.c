#include "import/perf/data.h"

#include "base/subprocess.h"
#include "import/perf/lines.h"
#include "import/plain_file.h"

bool is_perf_data(Input *input) {
    return text_starts(input_peek(input, sizeof "PERFILE2"), "PERFILE2");
}

/* With no debuginfod servers, since an import asks nothing of the network. */
bool convert_perf_data(const char *path, const char *text_path, Error *error) {
    Subprocess run = {.arguments = (const char *const[]){"perf", "script", "-F", "+pid,+ip,+sym,+dso",
                                                         "--show-switch-events", "-i", path, NULL},
                      .variables = (const char *const[]){"DEBUGINFOD_URLS", NULL},
                      .output_path = text_path,
                      .patience_seconds = ENDLESS_PATIENCE};
    bool ok = subprocess_run(&run, error);
    if (!ok && error->kind != ERROR_INTERRUPTED)
        error_set(error, ERROR_FAILED, 0,
                  "this is a perf.data file, and %s; where it was recorded, use " USE_PERF_SCRIPT,
                  run.was_missing ? "perf is not installed" : error->message);
    buffer_free(&run.output);
    return ok;
}

bool input_convert_perf_data(Input *input, const char *path, Error *error) {
    PlainFile data = {0}, text = {0};
    bool ok = plain_file_of(&data, path, input, error) && !input->error.kind && plain_file_make(&text, error) &&
              convert_perf_data(data.path.bytes, text.path.bytes, error);
    if (ok) {
        input_close(input);
        ok = input_open_bytes(input, text.path.bytes, (ReadObserver){0}, error);
    }
    plain_file_release(&data);
    plain_file_release(&text);
    return ok;
}
