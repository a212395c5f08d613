#include "ingest/storing.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "base/utf8.h"
#include "derive/derive.h"
#include "derive/selection.h"
#include "import/xctrace/toc.h"
#include "ingest/telling.h"
#include "output/sink.h"
#include "session/catalog.h"
#include "session/file.h"
#include "session/sql/query.h"
#include "session/writing/writer.h"

Hash hash_as_text(uint64_t value) {
    Hash hash;
    snprintf(hash.digits, sizeof hash.digits, "%016" PRIx64, value);
    return hash;
}

static bool was_salvaged(const Layer *layer) {
    return layer->notes.kinds[NOTE_DAMAGE_SKIPPED].count || layer->notes.kinds[NOTE_INPUT_LOST].count;
}

static void describe_options(Buffer *json, const ImportRequest *request, const Capture *capture, const Layer *layer) {
    const ReadOptions *options = &capture->options;
    Hash toc = hash_as_text(options->toc ? options->toc->hash : 0),
         instance = hash_as_text(capture->measured.length ? (uint64_t)now_ns() : file_stamp(capture->file.path));
    buffer_add_byte(json, '{');
    json_add_optional(json, "name", cell_string(request->name));
    json_add_optional(json, "run", cell_string(capture->run));
    json_add_optional(json, "repeat", cell_integer(request->repeat));
    json_add_optional(json, "rank", cell_integer(request->rank));
    json_add_optional(json, "salvage", was_salvaged(layer) ? cell_integer(1) : NULL_CELL);
    json_add_optional(json, "pid", cell_integer(request->reading.pid));
    json_add_optional(json, "toc", options->toc && layer->recording ? cell_string(toc.digits) : NULL_CELL);
    json_add_optional(json, "executable", layer->stalls.count ? cell_string(request->reading.executable) : NULL_CELL);
    json_add_optional(json, "communication",
                      layer->has_users_collectives ? cell_string(request->reading.communication) : NULL_CELL);

    json_add_optional(json, "step_pattern",
                      layer->step_pattern ? cell_string(request->reading.step_pattern) : NULL_CELL);
    if (capture->measured.length)
        buffer_printf(json, ",\"measured\":%.*s", (int)capture->measured.length, capture->measured.bytes);
    json_add_optional(json, "instance",
                      layer_is_empty(layer) || capture->measured.length ? cell_string(instance.digits) : NULL_CELL);
    buffer_add_byte(json, '}');
}

static bool is_moment(const Layer *layer, const Label *label) {
    (void)layer;
    return label->role == ROLE_HANG || label->role == ROLE_HITCH;
}

/* A link such as `latest` leads to another build each night, and those must not become repeats of one run. */
static bool check_link(Storing *storing, const Capture *capture, Error *error) {
    if (!capture->run_is_link || storing->request->replace ||
        interner_find(&storing->stored_runs, text_of(capture->run)) != NO_INDEX)
        return true;
    Buffer link = {0}, real = {0}, other = {0};
    Text path = text_of(capture->file.path);
    buffer_add(&link, text_before(path, capture->file.name_start +
                                            text_find_byte(text_from(path, capture->file.name_start), '/')));
    add_resolved_path(&real, buffer_string(&link));
    bool ok =
        session_text(
            &storing->session,
            "SELECT min(source_path) FROM layers WHERE run = ?1 GROUP BY run HAVING NOT max(instr(source_path, ?2 || '/') = 1)",
            CELLS(cell_string(capture->run), cell_text(buffer_text(&real))), &other, error) &&
        (!other.length ||
         fail(
             error,
             "%s now leads to %s, but the run %s came from %s; import that folder with a --run of its own, or use --replace",
             link.bytes, buffer_string(&real), capture->run, buffer_string(&other)));
    buffer_free(&link);
    buffer_free(&real);
    buffer_free(&other);
    return ok;
}

/* Left until the next capture, since it allocates, and nothing may fail just after a commit. */
static void remember_previous(Storing *storing) {
    Placed *placed = &storing->previous;
    if (!placed->id)
        return;
    intern(&storing->stored_ids, KEY(placed->id));
    intern(&storing->stored_runs, buffer_text(&placed->run));
    intern(&storing->recent_repeats, KEY(placed->repeat));
    placed_free(placed);
    *placed = (Placed){0};
}

static void list_recent_repeats(Storing *storing, const Capture *capture, Buffer *json) {
    Buffer folder = {0};
    add_folder_of(&folder, capture->file.path);
    if (!text_equals(buffer_text(&folder), buffer_text(&storing->recent_folder)))
        interner_free(&storing->recent_repeats);
    buffer_free(&storing->recent_folder);
    storing->recent_folder = folder;
    buffer_add_byte(json, '[');
    for (Index i = 0; i < interner_count(&storing->recent_repeats); i++) {
        int64_t repeat;
        memcpy(&repeat, interner_key(&storing->recent_repeats, i).bytes, sizeof repeat);
        json_separate(json);
        json_add_cell(json, cell_integer(repeat));
    }
    buffer_add_byte(json, ']');
}

/* All that will be said is written before the commit, so that nothing can fail between landing and saying so. */
static bool store_and_tell(Storing *storing, const Capture *capture, Layer *layer, const Placement *placement,
                           Error *error) {
    Placed placed = {0};
    Buffer notes = {0};
    Sink sink = sink_for_standard_output();
    bool ok = session_begin(&storing->session, error) && check_link(storing, capture, error) &&
              session_store_layer(&storing->session, layer, placement, &placed, error);
    for (Index i = 0; ok && i < storing->request->tags.count; i++) {
        Buffer pair = {0};
        utf8_add_valid(&pair, text_of(storing->request->tags.items[i]));
        ok = catalog_tag(&storing->session, placed.id, buffer_text(&pair), error);
        buffer_free(&pair);
    }
    if (ok && !is_already_there(&placed))
        add_notes(&notes, buffer_text(&placed.name), layer);
    if (storing->request->reading.pid != NO_NUMBER && layer->target_pid == NO_NUMBER)
        buffer_printf(&notes, "--pid does not apply to the %s format, so every process was kept\n", layer->format);
    if (placed.as == PLACED_STALE_BUT_EDITED)
        buffer_add_string(
            &notes,
            "an older tsdb read this capture, and the layer has since been edited by hand; --replace refreshes it, and loses those edits\n");
    if (placed.is_summary && !layer->samples.count && has_label(layer, is_moment))
        buffer_add_string(&notes, "as a summary, its slow moments lack the samples of the recording's other exports;"
                                  " to have them, import in full and then merge --summary\n");
    if (!storing->request->is_quiet)
        add_result(&sink.text, placement, &placed, layer, storing->request->tags.count);
    ok = session_finish(&storing->session, ok, error);
    if (ok) {
        storing->previous = placed;
        say_lines(buffer_text(&notes));
    } else {
        placed_free(&placed);
    }
    buffer_free(&notes);
    sink_close_after_change(&sink, ok);
    return ok;
}

bool storing_check(Storing *storing, Error *error) {
    const char *db = storing->request->db;
    return file_size(db) < 0 ? check_writable(db, error) : session_open(&storing->session, db, SESSION_CREATE, error);
}

bool store_capture(Storing *storing, const Capture *capture, Layer *layer, Error *error) {
    remember_previous(storing);
    const CaptureFile *file = &capture->file;
    const ImportRequest *request = storing->request;
    Buffer name = {0}, source = {0}, resolved = {0}, source_path = {0}, described = {0}, recent = {0};
    if (request->name || capture->name)
        buffer_add_string(&name, request->name ? request->name : capture->name);
    else
        add_default_name(&name, file);
    utf8_add_valid(&source, text_of(file->path));
    if (strcmp(file->path, "-") != 0 && strcmp(file->path, UNKEPT_SOURCE) != 0)
        add_resolved_path(&resolved, file->path);
    utf8_add_valid(&source_path, buffer_text(&resolved));
    describe_options(&described, request, capture, layer);
    list_recent_repeats(storing, capture, &recent);
    Hash content = hash_as_text(layer->content_hash), recording = hash_as_text(layer->recording);
    Placement placement = {
        .name = buffer_text(&name),
        .name_is_fixed = request->name != NULL,
        .replace = request->replace,
        .wants_summary = request->summary,
        .has_events = true,
        .spared = &storing->stored_ids,
        .run = text_of(capture->run),
        .successor = capture->successor,
        .recent_repeats = buffer_text(&recent),
        .reader_version = READER_VERSION,
        .derived_version = RULES_VERSION,
        .target_pid = layer->target_pid,
        .repeat = request->repeat,
        .rank = request->rank != NO_NUMBER ? request->rank : layer->rank,
        .format = text_of(layer->format),
        .source = buffer_text(&source),
        .source_path = source_path.length ? text_of(buffer_string(&source_path)) : NO_TEXT,
        .content_hash = text_of(content.digits),
        .options = buffer_text(&described),
        .recording = layer->recording ? text_of(recording.digits) : NO_TEXT,
        .table_names = layer_text(layer, layer->tables),
    };
    if (!layer->derived.count)
        start_deriving(layer, capture->options.threads);
    bool is_open = storing->session.db || session_open(&storing->session, request->db, SESSION_CREATE, error);
    storing->session.is_for_summaries = request->summary;
    bool ok = is_open && store_and_tell(storing, capture, layer, &placement, error);
    abandon_deriving(layer);
    if (!is_open)
        session_close(&storing->session);
    buffer_free(&name);
    buffer_free(&source);
    buffer_free(&resolved);
    buffer_free(&source_path);
    buffer_free(&described);
    buffer_free(&recent);
    return ok;
}

void storing_finish(Storing *storing) {
    session_close(&storing->session);
    placed_free(&storing->previous);
    interner_free(&storing->stored_ids);
    interner_free(&storing->stored_runs);
    interner_free(&storing->recent_repeats);
    buffer_free(&storing->recent_folder);
}
