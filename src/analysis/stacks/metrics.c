#include "analysis/stacks/metrics.h"

static bool is_modifiers(Text text) {
    for (size_t i = 0; i < text.length; i++)
        if (!text.bytes[i] || !strchr("ukhIGHpPSDWebR", text.bytes[i]))
            return false;
    return true;
}

/* EVENT[:MODIFIERS], EVENT/SETTINGS/[MODIFIERS] or cpu/EVENT[,SETTINGS]/[MODIFIERS]. */
static Text event_of(Text name) {
    size_t colon = text_find_last_byte(name, ':');
    if (colon != NOT_FOUND && is_modifiers(text_from(name, colon + 1)))
        name.length = colon;
    Text rest = name, first = text_take_until(&rest, '/');
    if (text_contains(rest, "/")) {
        Text terms = text_take_until(&rest, '/'), term = text_before(terms, text_find_byte(terms, ','));
        bool is_setting = text_starts(term, "period=") || text_starts(term, "freq=") ||
                          text_starts(term, "call-graph=") || !term.length;
        name = is_setting ? first : text_is(first, "cpu") && !text_contains(term, "=") ? term : name;
    } else if (text_contains(name, ",period=") || text_contains(name, ",freq=")) {
        name.length = text_find_byte(name, ',');
    }
    return text_is(name, "cpu-cycles") ? TEXT("cycles") : name;
}

bool is_same_event(Text a, Text b) {
    return text_equals(event_of(a), event_of(b));
}

bool find_metric(Session *session, int64_t layer_id, const char *wanted, FoundMetric *found, Error *error) {
    Query metric =
        query_start(session, "SELECT name, unit, is_default FROM sample_metrics WHERE layer_id = ?1 ORDER BY id",
                    CELLS(cell_integer(layer_id)));
    found->name.length = found->unit.length = found->all.length = 0;
    for (int best = 0; query_next(&metric);) {
        Text name = query_text(&metric, 0);
        int is_default = query_integer(&metric, 2) == 1;
        int fit = !wanted                                ? is_default
                  : text_is(name, wanted)                ? 3
                  : is_same_event(name, text_of(wanted)) ? 1 + is_default
                                                         : 0;
        buffer_separate(&found->all, ", ");
        buffer_add(&found->all, name);
        if (fit <= best)
            continue;
        best = fit;
        found->name.length = found->unit.length = 0;
        buffer_add(&found->name, name);
        buffer_add(&found->unit, query_text(&metric, 1));
    }
    return query_finish(&metric, error);
}

bool require_metric(Session *session, int64_t layer_id, const char *subject, const char *wanted, FoundMetric *found,
                    Error *error) {
    return find_metric(session, layer_id, wanted, found, error) &&
           (found->name.length || !wanted || !found->all.length ||
            fail(error, "%s has no metric %s; it has %s", subject, wanted, buffer_string(&found->all)));
}

bool find_other_metrics(Session *session, int64_t layer_id, FoundMetric *found, int count, Error *error) {
    Query other =
        query_start(session, "SELECT name, unit FROM sample_metrics WHERE layer_id = ?1 AND name <> ?2 ORDER BY id",
                    CELLS(cell_integer(layer_id), cell_text(buffer_text(&found->name))));
    for (int i = 1; i < count && query_next(&other); i++) {
        buffer_add(&found[i].name, query_text(&other, 0));
        buffer_add(&found[i].unit, query_text(&other, 1));
    }
    return query_finish(&other, error);
}

void found_metric_free(FoundMetric *found) {
    buffer_free(&found->name);
    buffer_free(&found->unit);
    buffer_free(&found->all);
}
