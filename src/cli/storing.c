#include "cli/storing.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/files.h"
#include "base/json.h"
#include "base/utf8.h"
#include "derive/selection.h"
#include "import/xctrace/toc.h"
#include "output/readable.h"
#include "output/sink.h"
#include "session/catalog.h"
#include "session/writer.h"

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

typedef struct {
    char digits[17];
} Hash;

static Hash hash_as_text(uint64_t value) {
    Hash hash;
    snprintf(hash.digits, sizeof hash.digits, "%016" PRIx64, value);
    return hash;
}

static bool was_salvaged(const Layer *layer) {
    return layer->notes.kinds[NOTE_DAMAGE_SKIPPED].count || layer->notes.kinds[NOTE_INPUT_LOST].count;
}

static void describe_options(Buffer *json, const Call *call, const Capture *capture, const Layer *layer) {
    const ReadOptions *options = &capture->options;
    Hash toc = hash_as_text(options->toc ? options->toc->hash : 0),
         instance = hash_as_text(file_stamp(capture->file.path));
    buffer_add_byte(json, '{');
    json_add_optional(json, "name", cell_string(call->name));
    json_add_optional(json, "run", cell_string(capture->run));
    json_add_optional(json, "repeat", cell_integer(call->repeat));
    json_add_optional(json, "rank", cell_integer(call->rank));
    json_add_optional(json, "salvage", was_salvaged(layer) ? cell_integer(1) : NULL_CELL);
    json_add_optional(json, "pid", cell_integer(call->pid));
    json_add_optional(json, "toc", options->toc && layer->recording ? cell_string(toc.digits) : NULL_CELL);
    json_add_optional(json, "executable", layer->stalls.count ? cell_string(call->executable) : NULL_CELL);
    json_add_optional(json, "communication",
                      layer->has_users_collectives ? cell_string(call->communication) : NULL_CELL);

    json_add_optional(json, "instance", layer_is_empty(layer) ? cell_string(instance.digits) : NULL_CELL);
    buffer_add_byte(json, '}');
}

static int64_t count_samples(const Layer *layer) {
    int64_t samples = 0;
    for (Index i = 0; i < layer->sample_totals.count; i++)
        add_to(&samples, layer->sample_totals.items[i].samples);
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

static void add_result(Buffer *out, const Placement *placement, const Placed *placed, const Layer *layer,
                       bool has_tags) {
    Buffer line = {0};
    buffer_add_string(&line, placed->already_there ? "Already imported as "
                             : placed->replaced    ? "Replaced "
                                                   : "Imported ");
    buffer_add(&line, buffer_text(&placed->name));
    buffer_printf(&line, " (%s", layer->format);
    if (placed->run.length)
        buffer_printf(&line, ", run %.*s, repeat %" PRId64, (int)placed->run.length, placed->run.bytes, placed->repeat);
    if (placement->rank != NO_NUMBER)
        buffer_printf(&line, ", rank %" PRId64, placement->rank);
    buffer_add_string(&line, "): ");
    if (placed->already_there)
        buffer_add_string(&line, has_tags ? "only its tags were set" : "nothing changed");
    else
        add_contents(&line, layer);
    buffer_add_string(&line, placement->is_summary && !placed->already_there ? ", kept as a summary" : "");
    add_printable(out, buffer_text(&line));
    buffer_add_byte(out, '\n');
    buffer_free(&line);
}

static bool is_moment(const Layer *layer, const Label *label) {
    (void)layer;
    return label->role == ROLE_HANG || label->role == ROLE_HITCH;
}

/* All that will be said is written before the commit, so that nothing can fail between landing and saying so. */
static bool store_and_tell(Storing *storing, Layer *layer, const Placement *placement, Error *error) {
    Placed placed = {0};
    Buffer notes = {0};
    Sink sink = sink_for_standard_output();
    bool ok = session_begin(&storing->session, error) &&
              session_store_layer(&storing->session, layer, placement, &placed, error);
    for (Index i = 0; ok && i < storing->call->tags.count; i++) {
        Buffer pair = {0};
        utf8_add_valid(&pair, text_of(storing->call->tags.items[i]));
        ok = catalog_tag(&storing->session, placed.id, buffer_text(&pair), error);
        buffer_free(&pair);
    }
    if (ok && !placed.already_there)
        add_notes(&notes, buffer_text(&placed.name), layer);
    if (storing->call->pid != NO_NUMBER && layer->target_pid == NO_NUMBER)
        buffer_printf(&notes, "--pid does not apply to the %s format, so every process was kept\n", layer->format);
    if (placement->is_summary && !layer->samples.count && has_label(layer, is_moment))
        buffer_add_string(&notes, "as a summary, its slow moments lack the samples of the recording's other exports;"
                                  " to have them, import in full and then merge --summary\n");
    add_result(&sink.text, placement, &placed, layer, storing->call->tags.count);
    if (ok)
        intern(&storing->stored_ids, KEY(placed.id));
    ok = session_finish(&storing->session, ok, error);
    if (ok)
        say_lines(buffer_text(&notes));
    placed_free(&placed);
    buffer_free(&notes);
    sink_close_after_change(&sink, ok);
    return ok;
}

bool store_capture(Storing *storing, const Capture *capture, Layer *layer, Error *error) {
    const CaptureFile *file = &capture->file;
    const Call *call = storing->call;
    Buffer name = {0}, source = {0}, resolved = {0}, source_path = {0}, described = {0};
    if (call->name)
        buffer_add_string(&name, call->name);
    else
        add_default_name(&name, file);
    utf8_add_valid(&source, text_of(file->path));
    if (strcmp(file->path, "-") != 0)
        add_resolved_path(&resolved, file->path);
    utf8_add_valid(&source_path, buffer_text(&resolved));
    describe_options(&described, call, capture, layer);
    Hash content = hash_as_text(layer->content_hash), recording = hash_as_text(layer->recording);
    Placement placement = {
        .name = buffer_text(&name),
        .name_is_fixed = call->name != NULL,
        .replace = call->replace,
        .is_summary = call->summary,
        .spared = &storing->stored_ids,
        .run = text_of(capture->run),
        .target_pid = layer->target_pid,
        .repeat = call->repeat,
        .rank = call->rank != NO_NUMBER ? call->rank : layer->rank,
        .format = text_of(layer->format),
        .source = buffer_text(&source),
        .source_path = source_path.length ? text_of(buffer_string(&source_path)) : NO_TEXT,
        .content_hash = text_of(content.digits),
        .options = buffer_text(&described),
        .recording = layer->recording ? text_of(recording.digits) : NO_TEXT,
        .table_names = layer_text(layer, layer->tables),
    };
    bool is_open = storing->session.db || session_open(&storing->session, call->db, SESSION_CREATE, error);
    storing->session.is_for_summaries = call->summary;
    bool ok = is_open && store_and_tell(storing, layer, &placement, error);
    if (!is_open)
        session_close(&storing->session);
    buffer_free(&name);
    buffer_free(&source);
    buffer_free(&resolved);
    buffer_free(&source_path);
    buffer_free(&described);
    return ok;
}

void storing_finish(Storing *storing) {
    session_close(&storing->session);
    interner_free(&storing->stored_ids);
}
