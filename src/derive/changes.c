#include "derive/changes.h"

#include "base/glob.h"

const char *const change_kind_names[] = {"gpu",   "compute", "communication", "memory", "host", "input",
                                         "syncs", "op",      "kernel",        "frame"};

bool is_subject_of(ChangeKind kind, const Label *label) {
    bool is_frame = label->role == ROLE_FRAME || label->role == ROLE_MODULE;
    return kind == CHANGE_KERNEL  ? role_is_launch(label->role)
           : kind == CHANGE_FRAME ? is_frame
                                  : role_is_op(label->role) || role_is_call(label->role) || label->role == ROLE_PLAIN;
}

/* A frame reads "path(line): function", and a module "nn.Module: Linear_0". What follows the colon is enough. */
static bool *match_labels(const Layer *layer, const Change *change) {
    bool *matches = allocate(layer->labels.count, sizeof *matches);
    for (Index i = 0; i < layer->labels.count; i++) {
        Text name = layer_text(layer, layer->labels.items[i].name), last = text_from(name, text_find(name, ": "));
        matches[i] = is_subject_of(change->kind, &layer->labels.items[i]) &&
                     (glob_matches(change->pattern, name) ||
                      (change->kind == CHANGE_FRAME && text_take(&last, ": ") && glob_matches(change->pattern, last)));
    }
    return matches;
}

/* For each interval, the innermost one that matches among itself and those around it; or NO_INDEX. */
static Index *find_matches(const Layer *layer, const bool *matches) {
    Index *found = allocate_indexes(layer->intervals.count);
    for (Index i = 0; i < layer->intervals.count; i++) {
        Index parent = layer->nesting.items[i].parent;
        found[i] = matches[layer->intervals.items[i].label] ? i : parent < i ? found[parent] : NO_INDEX;
    }
    return found;
}

/* Marks the labels of the matches that lie around the launch. A call is no op, and never has launches of its own. */
static bool mark_launchers(const Layer *layer, const Index *found, const Launch *launch, bool *launches,
                           bool *is_seen) {
    bool is_under = false;
    const Index callers[] = {launch->op,
                             launch->call == NO_INDEX ? NO_INDEX : layer->nesting.items[launch->call].parent};
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        Index match = callers[i] == NO_INDEX ? NO_INDEX : found[callers[i]];
        is_under |= match != NO_INDEX;
        while (match != NO_INDEX && !is_seen[match]) {
            is_seen[match] = launches[layer->intervals.items[match].label] = true;
            Index parent = layer->nesting.items[match].parent;
            match = parent < match ? found[parent] : NO_INDEX;
        }
    }
    return is_under;
}

static bool change_spans(const Layer *layer, const Change *change, Pace *pace) {
    bool *matches = match_labels(layer, change), *launches = allocate(layer->labels.count, sizeof *launches);
    bool *is_seen = allocate(layer->intervals.count, sizeof *is_seen), any = false;
    Index *found = find_matches(layer, matches);
    for (Index i = 0; i < layer->launches.count; i++)
        if (mark_launchers(layer, found, &layer->launches.items[i], launches, is_seen))
            pace->launches[i] *= change->factor;
    for (Index i = 0; i < layer->intervals.count; i++)
        any |= found[i] != NO_INDEX;
    for (Index i = 0; change->kind == CHANGE_OP && i < layer->labels.count; i++)
        matches[i] &= !launches[i];
    free(found);
    found = find_matches(layer, matches);
    for (Index i = 0; i < layer->intervals.count; i++)
        pace->intervals[i] *= found[i] == NO_INDEX ? 1 : change->factor;
    FREE_ALL(matches, launches, is_seen, found);
    return any;
}

static bool change_kernels(const Layer *layer, const Change *change, Pace *pace) {
    bool *matches = change->pattern ? match_labels(layer, change) : NULL, any = false;
    for (Index i = 0; i < layer->launches.count; i++) {
        bool is_one = !matches || matches[layer->launches.items[i].span.label];
        pace->launches[i] *= is_one ? change->factor : 1;
        any |= is_one;
    }
    free(matches);
    return any;
}

static bool change_category(const Timetable *table, PathCategory category, float factor, Pace *pace) {
    const Layer *layer = table->layer;
    bool any = false;
    pace->between *= category == PATH_HOST ? factor : 1;
    for (Index i = 0; i < layer->intervals.count; i++) {
        pace->intervals[i] *= table->categories[i] == category ? factor : 1;
        any |= table->categories[i] == category;
    }
    for (Index i = 0; i < layer->launches.count; i++) {
        bool is_one = category_of_launch(layer, &layer->launches.items[i]) == category;
        pace->launches[i] *= is_one ? factor : 1;
        any |= is_one;
    }
    return any;
}

static bool change_syncs(const Timetable *table, float factor, Pace *pace) {
    bool any = false;
    for (Index i = 0; i < table->waits.count; i++)
        any |= table->waits.items[i].kind == BY_SYNC;
    for (Index i = 0; i < table->layer->intervals.count; i++)
        pace->syncs[i] *= factor;
    return any;
}

bool apply_change(const Timetable *table, const Change *change, Pace *pace) {
    static const PathCategory categories[] = {[CHANGE_COMPUTE] = PATH_COMPUTE,
                                              [CHANGE_COMMUNICATION] = PATH_COMMUNICATION,
                                              [CHANGE_MEMORY] = PATH_MEMORY,
                                              [CHANGE_HOST] = PATH_HOST,
                                              [CHANGE_INPUT] = PATH_INPUT};
    switch (change->kind) {
    case CHANGE_GPU:
    case CHANGE_KERNEL:
        return change_kernels(table->layer, change, pace);
    case CHANGE_OP:
    case CHANGE_FRAME:
        return change_spans(table->layer, change, pace);
    case CHANGE_SYNCS:
        return change_syncs(table, change->factor, pace);
    default:
        return change_category(table, categories[change->kind], change->factor, pace);
    }
}
