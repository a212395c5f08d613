#include "analysis/comparing/sides.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/number.h"
#include "session/catalog.h"
#include "session/sql/sql_source.h"

/* Lengths within this share of each other count as alike. */
#define LENGTH_TOLERANCE 0.1
/* A timer stops a recording within this share of its length, which is at least so many seconds. */
#define WINDOW_TOLERANCE 0.02
#define SHORTEST_WINDOW 0.095

static const struct {
    const char *per, *plural;
} units[] = {{"step", "steps"}, {"second", "seconds"}, {"frame", "frames"}, {"command-buffer", "command buffers"}};

enum { UNIT_SECOND = 1, UNIT_COUNT = COUNT_OF(units) };

void add_layer_ids(Buffer *out, const Side *sides, Index count) {
    buffer_add_byte(out, '[');
    for (const Side *side = sides; side < sides + count; side++)
        for (Index i = 0; i < side->layers.count; i++) {
            json_separate(out);
            buffer_add_integer(out, side->layers.items[i].id);
        }
    buffer_add_byte(out, ']');
}

/* In the order of `units`, NAN for each that the layer lacks. */
static bool read_lengths(Session *session, int64_t layer_id, double lengths[UNIT_COUNT], Error *error) {
    Query query =
        query_start(session, "SELECT steps, seconds, frames, command_buffers FROM layer_lengths WHERE layer_id = ?1",
                    CELLS(cell_integer(layer_id)));
    query_next(&query);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        lengths[unit] = query_real(&query, unit);
    return query_finish(&query, error);
}

bool side_divide(Session *session, const char *per, Side *side, Error *error) {
    for (Index i = 0; i < side->layers.count; i++) {
        double lengths[UNIT_COUNT];
        if (!read_lengths(session, side->layers.items[i].id, lengths, error))
            return false;
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            if (strcmp(per, units[unit].per) == 0)
                side->layers.items[i].divisor = lengths[unit];
    }
    return true;
}

/* A program that takes equally long each time is no window, unless that is a length that someone would ask for. */
static bool is_round(double seconds) {
    static const double usual[] = {1, 1.2, 1.5, 2, 2.5, 3, 4, 4.5, 5, 6, 7, 8, 9, 10};
    double leading = seconds / pow(10, floor(log10(seconds)));
    bool is_usual = false;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        is_usual |= fabs(leading / usual[i] - 1) <= WINDOW_TOLERANCE / (seconds < 1 ? 2 : 1) &&
                    (usual[i] == floor(usual[i]) || seconds > 10);
    return is_usual && seconds >= SHORTEST_WINDOW;
}

bool find_windows(Session *session, const Side sides[SIDE_COUNT], Windows *windows, Error *error) {
    Buffer ids = {0};
    add_layer_ids(&ids, sides, SIDE_COUNT);
    Query found = query_file(session, "schema/comparing/windows.sql", CELLS(cell_text(buffer_text(&ids))));
    query_next(&found);
    double shortest = query_real(&found, 0), longest = query_real(&found, 1), seconds = (shortest + longest) / 2;
    windows->has_steps = query_integer(&found, 2) == 1;
    /* A window ends with the last step that it holds whole. */
    double slack = windows->has_steps ? fmin(LENGTH_TOLERANCE, 2 / query_real(&found, 4)) : 0;
    bool are_alike = shortest > 0 && longest <= shortest * (1 + fmax(slack, WINDOW_TOLERANCE));
    windows->steps_differ = are_alike && windows->has_steps && query_integer(&found, 3) == 1;
    windows->seconds = windows->steps_differ || (are_alike && is_round(seconds)) ? in_digits(seconds, 3) : 0;
    bool ok = query_finish(&found, error);
    buffer_free(&ids);
    return ok;
}

static bool check_parts(Session *session, const Side *side, Text ids, Error *error) {
    Query parts = query_file(session, "schema/comparing/parts.sql", CELLS(cell_text(ids)));
    Buffer found = {0};
    int kinds = 0;
    for (; kinds < 2 && query_next(&parts); kinds++)
        buffer_printf(&found, "%srepeat %" PRId64 " has %.400s", kinds ? ", but " : "", query_integer(&parts, 0),
                      query_text(&parts, 1).bytes);
    bool ok =
        query_finish(&parts, error) &&
        (kinds < 2 ||
         fail(error,
              "the repeats of %s are made of different parts: %s; import what is missing, or remove what is extra",
              side->name, buffer_string(&found)));
    buffer_free(&found);
    return ok;
}

static bool find_repeats(Session *session, Side *side, Text ids, Error *error) {
    Query layers = query_file(session, "schema/comparing/repeats.sql", CELLS(cell_text(ids)));
    for (side->layers.count = 0; query_next(&layers);) {
        side->repeats = (Index)query_integer(&layers, 1);
        side->copies = (Index)query_integer(&layers, 3);
        PUSH(side->layers, (SideLayer){query_integer(&layers, 0), side->repeats - 1, 1 / query_real(&layers, 2), 1});
    }
    return query_finish(&layers, error);
}

bool side_load(Session *session, const char *name, const char *per, Side *side, Error *error) {
    LayerIds found = {0};
    Buffer ids = {0};
    *side = (Side){.name = name};
    bool ok = catalog_find_layers(session, name, &found, error);
    for (Index i = 0; i < found.count; i++)
        PUSH(side->layers, (SideLayer){.id = found.items[i]});
    add_layer_ids(&ids, side, 1);
    ok = ok && check_parts(session, side, buffer_text(&ids), error) &&
         find_repeats(session, side, buffer_text(&ids), error) && (!per || side_divide(session, per, side, error));
    free(found.items);
    buffer_free(&ids);
    return ok;
}

void side_add(Side *side, const Side *other, bool as_one) {
    for (Index i = 0; i < other->layers.count; i++) {
        SideLayer layer = other->layers.items[i];
        layer.repeat = side->repeats + (as_one ? 0 : layer.repeat);
        layer.share /= as_one ? other->repeats : 1;
        PUSH(side->layers, layer);
    }
    side->repeats += as_one ? 1 : other->repeats;
}

static bool mean_lengths(Session *session, const Side *side, double means[UNIT_COUNT], Error *error) {
    double counts[UNIT_COUNT] = {0};
    for (Index i = 0; i < side->layers.count; i++) {
        double lengths[UNIT_COUNT];
        if (!read_lengths(session, side->layers.items[i].id, lengths, error))
            return false;
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            if (!isnan(lengths[unit]))
                means[unit] += (lengths[unit] - means[unit]) / ++counts[unit];
    }
    return true;
}

/* Four, or as many as it takes to need no exponent. */
static int digits_for(double length) {
    return (int)fmax(4, floor(log10(length + 0.5)) + 1);
}

static bool compare_lengths(Session *session, const Side sides[SIDE_COUNT], bool per_second, Remarks *remarks,
                            Error *error) {
    double base[UNIT_COUNT] = {0}, other[UNIT_COUNT] = {0};
    if (!mean_lengths(session, &sides[BASE], base, error) || !mean_lengths(session, &sides[NEW], other, error))
        return false;
    /* The same number of steps, or a whole execution, in more seconds is a finding, not an unlikeness. */
    int64_t is_whole = 0;
    if (!session_integer(
            session, "SELECT min(recorded) FROM layer_contents WHERE layer_id IN (?1, ?2)",
            CELLS(cell_integer(sides[BASE].layers.items[0].id), cell_integer(sides[NEW].layers.items[0].id)), &is_whole,
            error))
        return false;
    bool counts_work = is_whole == 1;
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        counts_work |= unit != UNIT_SECOND && base[unit] > 0 && other[unit] > 0;
    Buffer remark = {0};
    for (int unit = 0; unit < UNIT_COUNT; unit++, remark.length = 0) {
        double tolerance = unit == UNIT_SECOND ? LENGTH_TOLERANCE : unit ? LENGTH_TOLERANCE / 10 : 1e-9;
        if (base[unit] <= 0 || other[unit] <= 0 || fabs(other[unit] / base[unit] - 1) <= tolerance ||
            (unit == UNIT_SECOND ? counts_work : per_second))
            continue;
        buffer_printf(&remark, "Warning: the captures differ in length: %.*g %s against %.*g. ", digits_for(base[unit]),
                      base[unit], units[unit].plural, digits_for(other[unit]), other[unit]);
        if (per_second)
            buffer_add_string(&remark, "--per second leaves that out; if both did the same work, compare without it.");
        else
            buffer_printf(&remark, "If that is more work and not a slowdown, --per %s divides by it.", units[unit].per);
        PUSH(*remarks, copy_text(buffer_text(&remark)));
    }
    buffer_free(&remark);
    return true;
}

/* Each statement of schema/comparing/warnings.sql is asked of both sides. */
static bool compare_trait(Session *session, const Buffer ids[SIDE_COUNT], const char *per, const char *metric,
                          const Statement *trait, Remarks *remarks, Error *error) {
    Buffer answers[SIDE_COUNT] = {{0}}, remark = {0};
    bool when_different = statement_header(trait, "warn if different").bytes, ok = true;
    Text warning = statement_header(trait, when_different ? "warn if different" : "warn if any");
    for (int side = 0; ok && side < SIDE_COUNT; side++)
        ok = session_text(session, trait->sql.bytes,
                          CELLS(cell_text(buffer_text(&ids[side])), cell_string(per), cell_string(metric)),
                          &answers[side], error);
    Buffer *base = &answers[BASE], *other = &answers[NEW];
    if (!when_different && (base->length || other->length))
        buffer_printf(&remark, "Warning: %.*s (see %.200s).", (int)warning.length, warning.bytes,
                      buffer_string(base->length ? base : other));
    else if (base->length && other->length && !text_equals(buffer_text(base), buffer_text(other)))
        buffer_printf(&remark, "Warning: %.*s: %.200s against %.200s.", (int)warning.length, warning.bytes,
                      buffer_string(base), buffer_string(other));
    if (remark.length)
        PUSH(*remarks, copy_text(buffer_text(&remark)));
    buffer_free(base);
    buffer_free(other);
    buffer_free(&remark);
    return ok;
}

bool find_unlikeness(Session *session, const Side sides[SIDE_COUNT], const char *per, const char *metric,
                     Remarks *remarks, Error *error) {
    Buffer ids[SIDE_COUNT] = {{0}};
    add_layer_ids(&ids[BASE], &sides[BASE], 1);
    add_layer_ids(&ids[NEW], &sides[NEW], 1);
    bool ok = (per && strcmp(per, "second") != 0) || compare_lengths(session, sides, per, remarks, error);
    Statements traits = {0};
    load_statements("schema/comparing/warnings.sql", &traits);
    for (Index i = 0; ok && i < traits.list.count; i++)
        ok = compare_trait(session, ids, per, metric, &traits.list.items[i], remarks, error);
    statements_free(&traits);
    buffer_free(&ids[BASE]);
    buffer_free(&ids[NEW]);
    return ok;
}

bool add_comparison_sql(Buffer *out, Session *session, const Side sides[SIDE_COUNT], Error *error) {
    return session_text(
        session,
        "SELECT printf('-- The first layer of each side. `tsdb compare` adds the means over repeats, and the tests.\n"
        "SELECT * FROM layer_diff\nWHERE base_layer = %Q AND new_layer = %Q\nORDER BY abs(delta) DESC',"
        " (SELECT name FROM layers WHERE id = ?1), (SELECT name FROM layers WHERE id = ?2))",
        CELLS(cell_integer(sides[BASE].layers.items[0].id), cell_integer(sides[NEW].layers.items[0].id)), out, error);
}

bool count_devices(Session *session, const Side sides[SIDE_COUNT], int64_t *devices, Error *error) {
    Buffer ids = {0};
    add_layer_ids(&ids, sides, SIDE_COUNT);
    bool ok = session_integer(
        session,
        "SELECT max((SELECT count(*) FROM gpu_summary WHERE layer_id = listed.value)) FROM json_each(?1) listed",
        CELLS(cell_text(buffer_text(&ids))), devices, error);
    buffer_free(&ids);
    return ok;
}
