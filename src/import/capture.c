#include "import/capture.h"

#include "derive/derive.h"
#include "import/near_miss.h"

static bool is_claimed(Text line) {
    return format_claiming(line) != NULL;
}

static bool read_as(const Format *format, Reading *reading) {
    layer_free(reading->layer);
    reading->layer = layer_new();
    reading->layer->format = format->name;
    reading->error->kind = ERROR_NONE;
    return format->read(reading);
}

/* Stall logs have lines that matter before their first report, so that reader takes a log until another claims it. */
static bool read_log(Reading *reading) {
    reading->belongs_to_another = is_claimed;
    bool ok = read_as(&stalls_format, reading);
    reading->belongs_to_another = NULL;
    Text line;
    if (ok || reading->error->kind != ERROR_NOT_CAPTURE || !input_line(reading->input, &line))
        return ok;
    input_unread_line(reading->input);
    return read_as(format_claiming(line), reading);
}

static bool read_content(const char *path, Reading *reading) {
    NearMiss miss = guess_near_miss(path, reading->input);
    if (miss.is_certain)
        return fail_as(reading->error, ERROR_NOT_CAPTURE, 0, "%s", miss.advice);
    const Format *format =
        reading->options->format ? format_named(reading->options->format) : format_recognizing(reading->input);
    bool ok = format ? read_as(format, reading) : read_log(reading);
    /* Any text is a log with no stalls, but binary data must not pass for a fixed build. */
    if (ok && miss.is_binary && format == &stalls_format && !reading->layer->stalls.count)
        return fail_as(reading->error, ERROR_NOT_CAPTURE, 0, "%s", miss.advice);
    if (ok)
        return true;
    bool found_nothing = reading->error->kind == ERROR_NOT_CAPTURE;
    if (miss.advice && (found_nothing || (miss.is_binary && reading->error->kind == ERROR_DAMAGED)))
        error_set(reading->error, ERROR_NOT_CAPTURE, 0, "%s", miss.advice);
    return false;
}

/* A failure of the input explains whatever the reader made of the sudden end, so it speaks first. */
static bool account_for_input(Reading *reading, bool read_ok) {
    const Error *cause = &reading->input->error;
    if (!cause->kind)
        return read_ok;
    if (cause->kind != ERROR_DAMAGED || !reading->options->salvage) {
        *reading->error = *cause;
        return false;
    }
    if (read_ok)
        notes_add(&reading->layer->notes, NOTE_INPUT_LOST, 1, (Place){0}, text_of(cause->message));
    else if (reading->error->kind == ERROR_NOT_CAPTURE)
        error_set(reading->error, ERROR_FAILED, 0, "%s, and nothing before that could be salvaged", cause->message);
    return read_ok;
}

Layer *read_capture(const char *path, const ReadOptions *options, Error *error) {
    Input input;
    Reading reading = {.input = &input, .options = options, .error = error};
    bool ok = input_open(&input, path, options->observer, error);
    ok = ok && account_for_input(&reading, read_content(path, &reading));
    if (ok)
        reading.layer->content_hash = source_hash(input.source);
    input_close(&input);
    if (!ok) {
        layer_free(reading.layer);
        return NULL;
    }
    derive_layer(reading.layer);
    return reading.layer;
}
