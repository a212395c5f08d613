#include "import/format.h"

#include <inttypes.h>
#include <stdio.h>

#define AS_POINTER(name) &name##_format,
const Format *const formats[] = {FORMATS(AS_POINTER) NULL};

bool fail_not_capture(Error *error) {
    return fail_as(
        error, ERROR_NOT_CAPTURE, 0,
        "this is not a capture: it has no traceEvents, xctrace table, ETW event, profile, stage-counter line or stall report "
        "(for a log that should have no stalls, use --format stalls)");
}

bool salvage_damage(Reading *reading) {
    Error *error = reading->error;
    if (error->kind != ERROR_DAMAGED || !reading->options->salvage)
        return false;
    notes_add(&reading->layer->notes, NOTE_DAMAGE_SKIPPED, 1, error->line ? AT_LINE(error->line) : (Place){0},
              text_of(error->message));
    error->kind = ERROR_NONE;
    return true;
}

static void set_error_here(Reading *reading, ErrorKind kind, const char *message) {
    Place place = reading->layer->place;
    if (text_is(text_of(place.unit), "byte"))
        error_set(reading->error, kind, 0, "at byte %" PRId64 ", %s", place.number, message);
    else
        error_set(reading->error, kind, place.number, "%s", message);
}

bool check_stack_limits(Reading *reading, size_t depth) {
    if (depth > MAX_STACK_DEPTH)
        set_error_here(reading, ERROR_FAILED, "a stack is deeper than the limit of 10,000 frames");
    else if (reading->layer->stacks.keys.length / sizeof(Index) + depth > MAX_FRAMES_IN_STACKS)
        set_error_here(reading, ERROR_FAILED, "the distinct stacks hold more than the limit of 250 million frames");
    else
        return true;
    return false;
}

bool damaged_here(Reading *reading, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    set_error_here(reading, ERROR_DAMAGED, message);
    return salvage_damage(reading);
}

bool is_other_process(Layer *layer, int64_t pid) {
    if (layer->target_pid == NO_NUMBER || pid == NO_NUMBER || pid == layer->target_pid)
        return false;
    layer_note(layer, NOTE_OTHER_PROCESS, NO_TEXT);
    return true;
}
