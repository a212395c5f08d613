#include "layer/notes.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"
#include "base/url.h"
#include "base/utf8.h"
#include "layer/secrets.h"

static const struct {
    const char *code, *description;
} declared[] = {
#define AS_ROW(kind, code, description) {code, description},
    NOTE_KINDS(AS_ROW)};

void notes_add(Notes *notes, NoteKind kind, int64_t count, Place place, Text detail) {
    Note *note = &notes->kinds[kind];
    if (count && !note->count) {
        note->first = place;
        Buffer scratch = {0};
        detail = utf8_cut(without_secrets(detail, &scratch), sizeof note->detail - 1);
        snprintf(note->detail, sizeof note->detail, "%.*s", (int)detail.length, detail.length ? detail.bytes : "");
        buffer_free(&scratch);
    }
    add_to(&note->count, count);
}

const char *note_code(NoteKind kind) {
    return declared[kind].code;
}

void note_message(const Notes *notes, NoteKind kind, Buffer *message) {
    const Note *note = &notes->kinds[kind];
    message->length = 0;
    buffer_add_string(message, declared[kind].description);
    if (!note->first.unit && !note->detail[0])
        return;
    buffer_add_string(message, " (");
    if (note->first.unit)
        buffer_printf(message, "first at %s %" PRId64 "%s", note->first.unit, note->first.number,
                      note->detail[0] ? ": " : "");
    utf8_add_valid(message, text_of(note->detail));
    message->length = remove_url_credentials(message->bytes, message->length); /* A reader may add to a detail. */
    buffer_add_byte(message, ')');
}

void restore_note(Notes *notes, Text code, int64_t count, Text message) {
    Text detail = text_from(message, text_find(message, " ("));
    for (NoteKind kind = 0; kind < NOTE_KIND_COUNT; kind++)
        if (text_is(code, declared[kind].code))
            notes_add(notes, kind, count, (Place){0}, text_inside(detail, " (", ")"));
}
