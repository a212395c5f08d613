#include "session/placing/placement.h"

#include "base/files.h"
#include "session/placing/history.h"
#include "session/placing/repeats.h"
#include "session/sql/query.h"
#include "session/sql/sql_source.h"
#include "session/upkeep/removal.h"

/* The layer that --replace means. */
typedef struct {
    int64_t id, repeat;
    Buffer name;
    bool by_source;
} Replaced;

static void choose(Replaced *replaced, Query *layer, bool by_source) {
    replaced->id = query_integer(layer, 0);
    replaced->repeat = query_integer(layer, 1);
    replaced->name.length = 0;
    buffer_add(&replaced->name, query_text(layer, 2));
    replaced->by_source = by_source;
}

/* With no --run, the replacement takes the run of the layer that it names. */
static bool find_replaced_by_name(Session *session, const Placement *placement, Replaced *replaced, Placed *placed,
                                  Error *error) {
    Query layer = query_start(session, "SELECT id, repeat, name, run FROM layers WHERE name = ?1",
                              CELLS(cell_text(placement->name)));
    if (query_next(&layer))
        choose(replaced, &layer, false);
    Text run = query_text(&layer, 3);
    bool ok = !run.bytes || !placement->run.bytes || text_equals(run, placement->run) ||
              fail(error,
                   "the layer %.*s belongs to the run %.*s, and a replacement stays within its run;"
                   " remove it first, or choose another --name",
                   QUOTED(placement->name), QUOTED(run));
    if (!placement->run.bytes)
        buffer_add(&placed->run, run);
    return query_finish(&layer, error) && ok;
}

static bool is_numbered_form_of(Text name, Text stem) {
    Text rest = text_from(name, stem.length);
    return text_equals(text_before(name, stem.length), stem) &&
           (!rest.length || (text_take(&rest, "-") && text_take_digits(&rest).length && !rest.length));
}

static bool came_from_source(const Placement *placement, Text source, Text source_path) {
    if (!placement->source_path.bytes || text_is(source, "-"))
        return text_equals(source, placement->source);
    return source_path.bytes ? text_equals(source_path, placement->source_path)
                             : is_same_file(source.bytes, placement->source_path.bytes);
}

/* Within the run, the latest layer from the same source, or else the one of the same name and rank.
 * Outside any run, a layer that was given a name of its own is one that its user means to keep. */
static bool find_replaced_by_source(Session *session, const Placement *placement, Replaced *replaced, Error *error) {
    Query layer =
        query_start(session,
                    "SELECT id, repeat, name, source, source_path, run IS NULL OR rank IS ?3 FROM layers"
                    " WHERE run IS ?1 AND (run IS NULL OR repeat IS coalesce(?2, repeat)) ORDER BY id",
                    CELLS(cell_text(placement->run), cell_integer(placement->repeat), cell_integer(placement->rank)));
    bool any_name_will_do = placement->run.bytes && placement->source_path.bytes;
    while (query_next(&layer)) {
        int64_t id = query_integer(&layer, 0);
        Text name = query_text(&layer, 2);
        if (!query_integer(&layer, 5) || (placement->spared && interner_find(placement->spared, KEY(id)) != NO_INDEX))
            continue;
        bool by_source = (any_name_will_do || is_numbered_form_of(name, placement->name)) &&
                         came_from_source(placement, query_text(&layer, 3), query_text(&layer, 4));
        if (by_source || (!replaced->by_source && text_equals(name, placement->name)))
            choose(replaced, &layer, by_source);
    }
    return query_finish(&layer, error);
}

static bool find_same_import(Session *session, const Placement *placement, int64_t preferred_id, Placed *placed,
                             Error *error) {
    Query same = query_file(
        session, "schema/placing/same_import.sql",
        CELLS(cell_text(placement->content_hash), cell_text(placement->format), cell_text(placement->run),
              cell_integer(placement->rank), cell_integer(placement->target_pid), cell_text(placement->recording),
              cell_integer(placement->repeat), cell_text(placement->options), cell_text(placement->name),
              cell_integer(placement->name_is_fixed), cell_text(placement->source), cell_integer(preferred_id),
              cell_integer(placement->reader_version), cell_integer(placement->derived_version)));
    query_next(&same);
    placed->id = query_integer(&same, 0);
    placed->repeat = query_integer(&same, 1);
    buffer_add(&placed->name, query_text(&same, 2));
    bool is_summary = query_integer(&same, 3) == 1, is_stale = query_integer(&same, 4) == 1;
    placed->as = placed->id == NO_NUMBER                                                ? PLACED_NEW
                 : is_summary && !placement->wants_summary                              ? PLACED_FILLED_IN
                 : placed->id == preferred_id && is_summary != placement->wants_summary ? PLACED_REPLACED
                 : is_stale && (is_summary || placement->has_events)                    ? PLACED_REFRESHED
                                                                                        : PLACED_ALREADY_THERE;
    placed->is_summary = placement->wants_summary && (is_summary || placed->as != PLACED_REFRESHED);
    return query_finish(&same, error);
}

static bool choose_name(Session *session, const Placement *placement, Placed *placed, Error *error) {
    placed->name.length = 0;
    buffer_add(&placed->name, placement->name);
    for (int suffix = 2;; suffix++) {
        int64_t holder;
        if (!catalog_id_of(session, buffer_text(&placed->name), &holder, error))
            return false;
        if (holder == NO_NUMBER)
            return true;
        if (placement->name_is_fixed)
            return fail(error, "there is already a layer named %s; --replace replaces it",
                        buffer_string(&placed->name));
        placed->name.length = placement->name.length;
        buffer_printf(&placed->name, "-%d", suffix);
    }
}

static bool take_over(Session *session, const Placement *placement, const Replaced *replaced, Placed *placed,
                      Error *error) {
    placed->as = PLACED_REPLACED;
    placed->id = replaced->id;
    placed->is_summary = placement->wants_summary;
    placed->name.length = 0;
    buffer_add(&placed->name, buffer_text(&replaced->name));
    Placement own = *placement;
    own.former_repeat = replaced->repeat;
    own.has_companions = true;
    return session_execute(session, "UPDATE layers SET run = NULL WHERE id = ?1", CELLS(cell_integer(placed->id)),
                           error) &&
           choose_repeat(session, &own, &placed->repeat, error);
}

static bool spare_edits(Session *session, const Placement *placement, Placed *placed, Error *error) {
    bool is_edited = false;
    bool ok =
        placed->as != PLACED_REFRESHED || placement->replace || layer_is_edited(session, placed->id, &is_edited, error);
    placed->as = is_edited ? PLACED_STALE_BUT_EDITED : placed->as;
    return ok;
}

bool place_layer(Session *session, Placement placement, Placed *placed, Error *error) {
    Replaced replaced = {.id = NO_NUMBER};
    buffer_add(&placed->run, placement.run);
    bool ok = !placement.replace ||
              (placement.name_is_fixed ? find_replaced_by_name(session, &placement, &replaced, placed, error)
                                       : find_replaced_by_source(session, &placement, &replaced, error));
    placement.run = placed_run(placed);
    ok = ok && find_same_import(session, &placement, replaced.id, placed, error) &&
         history_place(session, placement.run, placement.successor, &placed->history_place, error);
    /* That another layer has the new content is no reason to keep this source's old one. */
    if (replaced.id != NO_NUMBER && (placed->as == PLACED_NEW || (replaced.by_source && placed->id != replaced.id)))
        ok = ok && take_over(session, &placement, &replaced, placed, error);
    else if (placed->as == PLACED_NEW)
        ok = ok && choose_name(session, &placement, placed, error) &&
             choose_repeat(session, &placement, &placed->repeat, error);
    buffer_free(&replaced.name);
    return ok && spare_edits(session, &placement, placed, error) &&
           (placed->as == PLACED_NEW || is_already_there(placed) || empty_layer(session, placed->id, error));
}

void placed_free(Placed *placed) {
    buffer_free(&placed->name);
    buffer_free(&placed->run);
}
