/* --focus and --ignore. */
#include <stdlib.h>

#include "base/sort.h"
#include "layer/stacks.h"
#include "narrow/selection.h"

/* A function also goes by its name without parameters, and a Python frame, "file.py(12): f", by its function. */
static bool name_matches(const char *pattern, Text name) {
    size_t parameters = text_find_byte(name, '('), function = text_find(name, "): ");
    return pattern && (glob_matches(pattern, name) ||
                       (function != NOT_FOUND ? glob_matches(pattern, text_from(name, function + strlen("): ")))
                                              : parameters != NOT_FOUND &&
                                                    glob_matches(pattern, text_trim(text_before(name, parameters)))));
}

static bool *find_names(const Layer *layer) {
    bool *is_name = allocate(string_id_count(layer), sizeof *is_name);
    for (Index i = 0; i < layer->intervals.count; i++)
        is_name[interval_name(layer, i)] = true;
    for (Index i = 0; i < layer->launches.count; i++)
        is_name[span_name(layer, &layer->launches.items[i].span)] = true;
    for (Index i = 0; i < layer->frames.count; i++)
        is_name[layer->frames.items[i].symbol] = true;
    for (Index i = 0; i < layer->inlined_callers.count; i++)
        is_name[layer->inlined_callers.items[i].symbol] = true;
    for (Index i = 0; i < interner_count(&layer->encoders); i++) {
        Encoder encoder = layer_encoder(layer, i);
        is_name[encoder.first_kernel] = is_name[encoder.last_kernel] = true;
    }
    return is_name;
}

static bool fail_name(Selection *selection, const bool *is_name, const char *pattern) {
    Interner names = {0};
    for (StringId id = 1; id <= interner_count(&selection->layer->strings); id++)
        if (is_name[id])
            intern(&names, layer_text(selection->layer, id));
    return fail_unmatched(selection, "function, op or annotation", pattern, &names);
}

static bool mark_strings(Selection *selection) {
    const Layer *layer = selection->layer;
    const Filter *filter = selection->filter;
    bool *is_name = find_names(layer);
    unsigned all = 0;
    for (StringId id = 1; id <= interner_count(&layer->strings); id++) {
        if (is_name[id])
            selection->string_marks[id] = (name_matches(filter->focus, layer_text(layer, id)) ? FOCUSED : 0) |
                                          (name_matches(filter->ignore, layer_text(layer, id)) ? IGNORED : 0);
        all |= selection->string_marks[id];
    }
    bool ok = !filter->focus || (all & FOCUSED) || fail_name(selection, is_name, filter->focus);
    selection->result->ignored_any = all & IGNORED;
    if (ok && filter->ignore && !(all & IGNORED))
        fail_name(selection, is_name, filter->ignore);
    free(is_name);
    return ok;
}

static void mark_stacks(Selection *selection) {
    const Layer *layer = selection->layer;
    uint8_t *frames = allocate(layer->frames.count, sizeof *frames);
    for (Index i = 0; i < layer->frames.count; i++)
        frames[i] = selection->string_marks[layer->frames.items[i].symbol];
    for (Index i = 0; i < layer->inlined_callers.count; i++)
        frames[layer->inlined_callers.items[i].frame] |=
            selection->string_marks[layer->inlined_callers.items[i].symbol];
    for (Index stack = 0; stack < layer->stack_openings.count; stack++)
        for (Index at = 0, depth = stack_depth(layer, stack); at < depth; at++)
            selection->stack_marks[stack] |= frames[stack_frame(layer, stack, at)];
    free(frames);
}

static int by_thread_and_start(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Stretch *a = first, *b = second;
    return a->pid != b->pid   ? ORDER(a->pid, b->pid)
           : a->tid != b->tid ? ORDER(a->tid, b->tid)
                              : ORDER(a->start_ns, b->start_ns);
}

static void order_stretches(Stretches *stretches) {
    SORT(*stretches, by_thread_and_start, NULL);
    for (Index i = 1; i < stretches->count; i++) {
        Stretch *stretch = &stretches->items[i];
        if (stretch->pid == stretch[-1].pid && stretch->tid == stretch[-1].tid)
            stretch->reach_ns = larger(stretch->reach_ns, stretch[-1].reach_ns);
    }
}

/* A parent comes before its children. */
static void mark_intervals(Selection *selection) {
    const Layer *layer = selection->layer;
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        Index parent = layer->nesting.items[i].parent;
        uint8_t own = selection->string_marks[span_name(layer, span)];
        Stretch stretch = {pid_of(layer, span), layer->tracks.items[span->track].tid, span->start_ns, span_end(span)};
        selection->interval_marks[i] = own | (parent == NO_INDEX ? 0 : selection->interval_marks[parent]);
        if (own & FOCUSED)
            PUSH(selection->focused, stretch);
        if (own & IGNORED)
            PUSH(selection->ignored, stretch);
    }
    order_stretches(&selection->focused);
    order_stretches(&selection->ignored);
}

static bool is_within(const Stretches *stretches, StringId pid, StringId tid, int64_t time_ns) {
    Stretch moment = {pid, tid, time_ns, 0};
    Index begun = stretches->count ? COUNT_UP_TO(*stretches, &moment, by_thread_and_start, NULL) : 0;
    const Stretch *last = begun ? &stretches->items[begun - 1] : NULL;
    return last && last->pid == pid && last->tid == tid && time_ns < last->reach_ns;
}

/* A span on no thread, such as a signpost, covers its whole process. */
unsigned marks_at(const Selection *selection, Index track, int64_t time_ns) {
    StringId pid = selection->layer->tracks.items[track].pid, tid = selection->layer->tracks.items[track].tid;
    return (is_within(&selection->focused, pid, tid, time_ns) || is_within(&selection->focused, pid, 0, time_ns)
                ? FOCUSED
                : 0) |
           (is_within(&selection->ignored, pid, tid, time_ns) || is_within(&selection->ignored, pid, 0, time_ns)
                ? IGNORED
                : 0);
}

bool select_names(Selection *selection) {
    const Layer *layer = selection->layer;
    selection->string_marks = allocate(string_id_count(layer), sizeof(uint8_t));
    selection->interval_marks = allocate(layer->intervals.count, sizeof(uint8_t));
    selection->stack_marks = allocate(layer->stack_openings.count, sizeof(uint8_t));
    if (!filters_names(selection->filter))
        return true;
    if (!mark_strings(selection))
        return false;
    mark_stacks(selection);
    mark_intervals(selection);
    return true;
}
