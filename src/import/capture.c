#include "import/capture.h"

#include <assert.h>

#include "derive/derive.h"
#include "import/database.h"
#include "import/naming.h"
#include "import/near_miss.h"
#include "import/perf/data.h"
#include "import/recognize.h"
#include "layer/secrets.h"

/* How far a log's first telling line is looked for, when another format may fit. */
enum { NEAR_THE_START_BYTES = 1 << 20 };

/* One capture on its way to a reader. */
typedef struct {
    const char *path;
    const Format *const *candidates;
    const Format *forced;
    Reading reading;
} Attempt;

static bool read_as(const Format *format, Reading *reading) {
    reading->layer = layer_new();
    reading->layer->format = format->name;
    reading->layer->traits = format->traits;
    reading->error->kind = ERROR_NONE;
    return format->read(reading);
}

static bool fail_with_advice(const char *advice, Error *error) {
    return advice ? fail_as(error, ERROR_NOT_CAPTURE, 0, "%s", advice) : fail_not_capture(error);
}

static bool reads_databases(const Format *const *candidates) {
    while (*candidates && (*candidates)->medium != READS_DATABASE)
        candidates++;
    return *candidates;
}

static bool read_database(Attempt *attempt, const char *advice) {
    Reading *reading = &attempt->reading;
    Database database;
    bool ok = database_open(&database, attempt->path, reading->input, reading->error);
    reading->database = database.db;
    const Format *format = attempt->forced;
    if (ok && !format)
        format = recognize(attempt->candidates, READS_DATABASE, PERHAPS, reading);
    ok = ok && (format ? read_as(format, reading) : fail_with_advice(advice, reading->error));
    database_close(&database);
    return ok;
}

/* An archive can hold the lines of a log, so a near miss that is certain comes before those. */
static const Format *recognize_text(Attempt *attempt, const NearMiss *miss) {
    Reading *reading = &attempt->reading;
    const Format *format = attempt->forced ? NULL : recognize(attempt->candidates, READS_TEXT, SURELY, reading);
    if (format || miss->is_certain)
        return format;
    if (attempt->forced)
        return attempt->forced;
    const Format *fallback = recognize(attempt->candidates, READS_TEXT, PERHAPS, reading);
    format = recognize_log(attempt->candidates, reading->input, fallback ? NEAR_THE_START_BYTES : SIZE_MAX);
    return format ? format : fallback;
}

static bool read_text(Attempt *attempt) {
    Reading *reading = &attempt->reading;
    if (!input_decode_text(reading->input, reading->error))
        return false;
    NearMiss miss = guess_near_miss(attempt->path, reading->input);
    const Format *format = recognize_text(attempt, &miss);
    if (!format)
        return fail_with_advice(miss.advice, reading->error);
    bool ok = read_as(format, reading);
    /* Any text is a log with nothing in it, but binary data must not pass for a fixed build. */
    bool found_nothing = ok ? (miss.is_binary || !attempt->forced) && layer_is_empty(reading->layer)
                            : miss.is_certain || reading->error->kind == ERROR_NOT_CAPTURE;
    if (miss.advice && (found_nothing || (!ok && miss.is_binary && reading->error->kind == ERROR_DAMAGED)))
        return fail_with_advice(miss.advice, reading->error);
    return ok;
}

static bool read_content(Attempt *attempt) {
    Reading *reading = &attempt->reading;
    const Format *forced = attempt->forced;
    if (is_perf_data(reading->input) && !input_convert_perf_data(reading->input, attempt->path, reading->error))
        return false;
    if (forced ? forced->medium == READS_DATABASE : is_database(reading->input) && reads_databases(attempt->candidates))
        return read_database(attempt, guess_near_miss(attempt->path, reading->input).advice);
    const Format *format = forced ? forced : recognize(attempt->candidates, READS_BYTES, PERHAPS, reading);
    return format && format->medium == READS_BYTES ? read_as(format, reading) : read_text(attempt);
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

static void clean_title(Layer *layer, StringId *name, Buffer *scratch) {
    Text title = layer_text(layer, *name), cleaned = *name ? title_without_secrets(title, scratch) : title;
    if (was_cleaned(title, cleaned))
        *name = layer_string(layer, cleaned);
}

/* Other text lost its secrets as it entered the layer. These are whole, and known for what they are, only now. */
static void clean_titles_and_metadata(Layer *layer) {
    Buffer scratch = {0};
    for (Index i = 0; i < layer->tracks.count; i++) {
        Track *track = &layer->tracks.items[i];
        clean_title(layer, &track->process_name, &scratch);
        if (track->kind != TRACK_ASYNC) /* That one has the name of a span. */
            clean_title(layer, &track->name, &scratch);
    }
    Text metadata = buffer_text(&layer->metadata), cleaned = metadata_without_secrets(metadata, &scratch);
    if (was_cleaned(metadata, cleaned)) {
        layer->metadata.length = 0;
        buffer_add(&layer->metadata, cleaned);
    }
    buffer_free(&scratch);
}

Layer *read_capture_as(const Format *const *candidates, const char *path, const ReadOptions *options, Error *error) {
    Input input;
    Attempt attempt = {path, candidates, NULL, {.input = &input, .options = options, .error = error}};
    for (const Format *const *each = candidates; *each; each++)
        if (text_is(text_of(options->format), (*each)->name))
            attempt.forced = *each;
    assert(attempt.forced || !options->format);
    bool ok = input_open_bytes(&input, path, options->observer, error);
    ok = ok && account_for_input(&attempt.reading, read_content(&attempt)) && attempt.reading.layer;
    Layer *layer = attempt.reading.layer;
    if (ok) {
        layer->content_hash = source_hash(input.source);
        clean_titles_and_metadata(layer);
    }
    input_close(&input);
    ok =
        ok &&
        (!options->step_pattern || !layer->intervals.count || set_step_pattern(layer, options->step_pattern) ||
         fail(
             error,
             "no span on a thread matches --step-pattern %s; the view annotation_summary lists an import's annotations",
             options->step_pattern));
    if (!ok) {
        layer_free(layer);
        return NULL;
    }
    if (options->communication)
        mark_communication(layer, options->communication);
    if (!options->leaves_deriving)
        derive_layer(layer, options->threads);
    return layer;
}

Layer *read_capture(const char *path, const ReadOptions *options, Error *error) {
    return read_capture_as(formats, path, options, error);
}
