#include "import/format.h"

static const Format *const formats[] = {&xctrace_format, &chrome_format, &etw_format, &metal_format, &stalls_format};

const Format *format_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(formats[i]->name, name) == 0)
            return formats[i];
    return NULL;
}

const Format *format_recognizing(Input *input) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->recognizes && formats[i]->recognizes(input))
            return formats[i];
    return NULL;
}

const Format *format_claiming(Text line) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->claims_line && formats[i]->claims_line(line))
            return formats[i];
    return NULL;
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
