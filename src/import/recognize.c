#include "import/recognize.h"

static Certainty certainty_of(const Format *format, const Reading *reading) {
    if (format->medium == READS_DATABASE)
        return format->recognizes_database(reading->database);
    return format->recognizes ? format->recognizes(reading->input) : SURELY_NOT;
}

const Format *recognize(const Format *const *candidates, Medium medium, Certainty least, const Reading *reading) {
    while (*candidates && ((*candidates)->medium != medium || certainty_of(*candidates, reading) < least))
        candidates++;
    return *candidates;
}

static const Format *format_claiming(const Format *const *candidates, Text line) {
    while (*candidates && !((*candidates)->claims_line && (*candidates)->claims_line(line)))
        candidates++;
    return *candidates;
}

const Format *recognize_log(const Format *const *candidates, Input *input, size_t limit) {
    const Format *format = NULL;
    Text line;
    input_hold(input);
    for (size_t seen = 0; !format && seen < limit && input_line(input, &line); seen += line.length + 1)
        format = format_claiming(candidates, line);
    input_replay(input);
    return format;
}
