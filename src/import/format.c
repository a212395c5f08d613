#include "import/format.h"

#define AS_POINTER(name) &name##_format,
const Format *const formats[] = {FORMATS(AS_POINTER) NULL};

bool fail_not_capture(Error *error) {
    return fail_as(
        error, ERROR_NOT_CAPTURE, 0,
        "this is not a capture: it has no traceEvents, xctrace table, ETW event, stage-counter line or stall report "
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

bool is_other_process(Layer *layer, int64_t pid) {
    if (layer->target_pid == NO_NUMBER || pid == NO_NUMBER || pid == layer->target_pid)
        return false;
    layer_note(layer, NOTE_OTHER_PROCESS, NO_TEXT);
    return true;
}
