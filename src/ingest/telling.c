#include "ingest/telling.h"

#include <inttypes.h>

#include "output/readable.h"

void add_notes(Buffer *lines, Text subject, const Layer *layer) {
    Buffer message = {0};
    for (NoteKind kind = 0; kind < NOTE_KIND_COUNT; kind++) {
        if (!layer->notes.kinds[kind].count)
            continue;
        note_message(&layer->notes, kind, &message);
        add_printable(lines, subject);
        buffer_printf(lines, ": %s (%" PRId64 "): ", note_code(kind), layer->notes.kinds[kind].count);
        add_printable(lines, buffer_text(&message));
        buffer_add_byte(lines, '\n');
    }
    if (layer->remark) {
        add_printable(lines, subject);
        buffer_printf(lines, ": %s\n", layer->remark);
    }
    buffer_free(&message);
}

static int64_t count_samples(const Layer *layer) {
    int64_t samples = 0;
    for (Index i = 0; i < layer->samples.count; i++)
        add_to(&samples, sample_count(&layer->samples.items[i]));
    return samples;
}

static void add_contents(Buffer *out, const Layer *layer) {
    const struct {
        int64_t count;
        const char *noun;
    } parts[] = {{layer->intervals.count, "interval"},
                 {layer->launches.count, "launch"},
                 {layer->instants.count, "instant"},
                 {layer->counters.count, "counter reading"},
                 {count_samples(layer), "sample"},
                 {layer->app_events.count, "app event"},
                 {layer->command_buffers.count, "command buffer"},
                 {layer->stages.count, "stage"},
                 {layer->stalls.count, "stall"},
                 {layer->stall_reports.count, "report"}};
    size_t start = out->length;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].count)
            continue;
        buffer_add_string(out, out->length > start ? ", " : "");
        add_quantity(out, (double)parts[i].count);
        buffer_printf(out, " %s%s", parts[i].noun,
                      parts[i].count == 1                       ? ""
                      : text_ends(text_of(parts[i].noun), "ch") ? "es"
                                                                : "s");
    }
    buffer_add_string(out, out->length > start ? "" : "an empty layer");
}

void add_result(Buffer *out, const Placement *placement, const Placed *placed, const Layer *layer, bool has_tags) {
    static const char *const verbs[] = {[PLACED_NEW] = "Imported ",
                                        [PLACED_ALREADY_THERE] = "Already imported as ",
                                        [PLACED_STALE_BUT_EDITED] = "Already imported as ",
                                        [PLACED_REPLACED] = "Replaced ",
                                        [PLACED_REFRESHED] = "Refreshed ",
                                        [PLACED_FILLED_IN] = "Filled in the summary "};
    Buffer line = {0};
    buffer_add_string(&line, verbs[placed->as]);
    buffer_add(&line, buffer_text(&placed->name));
    buffer_printf(&line, " (%s", layer->format);
    if (placed->run.length)
        buffer_printf(&line, ", run %.*s, repeat %" PRId64, (int)placed->run.length, placed->run.bytes, placed->repeat);
    if (placement->rank != NO_NUMBER)
        buffer_printf(&line, ", rank %" PRId64, placement->rank);
    buffer_add_string(&line, "): ");
    if (is_already_there(placed))
        buffer_add_string(&line, has_tags ? "only its tags were set" : "nothing changed");
    else
        add_contents(&line, layer);
    buffer_add_string(&line, placed->is_summary && !is_already_there(placed) ? ", kept as a summary" : "");
    add_printable(out, buffer_text(&line));
    buffer_add_byte(out, '\n');
    buffer_free(&line);
}
