#include "cli/narrowing.h"

#include <stdlib.h>

#include "base/interner.h"
#include "session/narrowing.h"

/* Groups the layers that were just added to the scope. Where every run is read, one in no run is not. */
static bool group_layers(Session *session, Scope *scope, Reach reach, const char *operand, Interner *groups,
                         Error *error) {
    bool ok = true;
    while (ok && scope->groups.count < scope->layers.count) {
        Buffer key = {0};
        int64_t *id = &scope->layers.items[scope->groups.count];
        ok = reach != READS_REPEATS || catalog_repeat_of(session, *id, &key, error);
        if (reach == READS_REPEATS && !operand && !key.length) {
            *id = scope->layers.items[--scope->layers.count];
        } else {
            buffer_printf(&key, "\n%s", operand ? operand : "");
            PUSH(scope->groups, intern(groups, buffer_text(&key)));
        }
        buffer_free(&key);
    }
    return ok;
}

static bool find_scope(Session *session, const Call *call, Reach reach, Scope *scope, Error *error) {
    Interner groups = {0};
    Index operands = reach == READS_EVERYTHING ? 0 : call->operands.count;
    bool ok = operands || (catalog_find_all(session, &scope->layers, error) &&
                           group_layers(session, scope, reach, NULL, &groups, error));
    for (Index i = 0; ok && i < operands; i++) {
        const char *name = call->operands.items[i];
        ok = (reach == READS_LAYER ? catalog_find_layer_or_run : catalog_find_layers)(session, name, &scope->layers,
                                                                                      error) &&
             group_layers(session, scope, reach, name, &groups, error);
    }
    interner_free(&groups);
    return ok;
}

bool narrow_for_call(Session *session, const Call *call, Reach reach, Buffer *sentence, Error *error) {
    Filter filter = call->filter;
    filter.pid = call->pid; /* Importing has that flag too. */
    if (reach == READS_UNFILTERED || !filters_anything(&filter))
        return true;
    buffer_add_string(sentence, "Narrowed by");
    add_filter_flags(sentence, &filter);
    Scope scope = {.has_users_tables = reach == READS_EVERYTHING};
    bool ok = find_scope(session, call, reach, &scope, error) && session_narrow(session, &scope, &filter, error);
    bool has_path = false;
    ok = ok && (!filters_names(&filter) || session_has_critical_path(session, &has_path, error));
    buffer_add_string(
        sentence,
        has_path
            ? ". What that leaves out still takes time, which counts as its caller's, as (between ops), or as idle GPU."
            : "");
    free(scope.layers.items);
    free(scope.groups.items);
    return ok;
}
