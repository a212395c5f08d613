/* --from, --to and --step. */
#include <inttypes.h>
#include <stdlib.h>

#include "derive/steps.h"
#include "narrow/selection.h"

static bool parse_offset(Text text, int64_t *ns) {
    static const struct {
        const char *name;
        int decimals, factor;
    } units[] = {{"ns", 0, 1}, {"us", 3, 1}, {"ms", 6, 1}, {"s", 9, 1}, {"min", 9, 60}, {"h", 9, 3600}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_ends(text, units[i].name) &&
            parse_scaled(text_trim(text_before(text, text.length - strlen(units[i].name))), units[i].decimals, ns) ==
                NUMBER_OK &&
            *ns >= 0 && *ns < TIME_LIMIT_NS / units[i].factor) {
            *ns *= units[i].factor;
            return true;
        }
    return false;
}

/* A log's stamp stands for the stall that was logged with it, or else for the next. */
static bool parse_stamp(const Layer *layer, Text text, int64_t *ns) {
    const Stall *next = NULL;
    bool has_stamps = false;
    for (const Stall *stall = layer->stalls.items; stall && stall < layer->stalls.items + layer->stalls.count;
         stall++) {
        Text stamp = layer_text(layer, stall->logged_at);
        if (stall->start_ns == NO_NUMBER || text_find_byte(stamp, ':') != text_find_byte(text, ':') ||
            !text_contains(text, ":"))
            continue;
        has_stamps = true;
        if (text_compare(stamp, text) >= 0 && (!next || stall->start_ns < next->start_ns))
            next = stall;
    }
    *ns = next ? next->start_ns : layer->end_ns + 1;
    return has_stamps;
}

static bool parse_time(Selection *selection, const char *flag, const char *value, int64_t *ns) {
    const Layer *layer = selection->layer;
    Error *miss = &selection->result->miss;
    Text text = text_trim(text_of(value));
    if (!value || (parse_integer(text, ns) && (layer->start_ns != NO_NUMBER || selection->counts_ticks)))
        return true;
    bool is_offset = parse_offset(text, ns);
    if (!is_offset && !parse_integer(text, ns) && !text_contains(text, ":"))
        return fail_usage(
            miss,
            "--%s takes a time from the layer's start, such as 250ms or 1.5s, or a start_ns from the tables; not \"%s\"",
            flag, value);
    if (layer->start_ns == NO_NUMBER)
        return fail(miss, selection->counts_ticks ? "has times only in ticks, so --from and --to take a qpc"
                                                  : "has no times, so --from and --to have nothing to go by");
    if (is_offset)
        add_to(ns, layer->start_ns);
    return is_offset || parse_stamp(layer, text, ns) || fail(miss, "has no times that are written like \"%s\"", value);
}

static bool read_window(Selection *selection) {
    const Layer *layer = selection->layer;
    const Filter *filter = selection->filter;
    Window *window = &selection->window;
    *window = (Window){INT64_MIN, INT64_MAX};
    selection->counts_ticks = layer->times_are_ticks && layer->start_ns == NO_NUMBER;
    if (!parse_time(selection, "from", filter->from, &window->from) ||
        !parse_time(selection, "to", filter->to, &window->to))
        return false;
    if (layer->start_ns != NO_NUMBER && window->from < window->to &&
        (window->from > layer->end_ns || window->to <= layer->start_ns))
        return fail(&selection->result->miss,
                    "has nothing then: it lasts %.6g s, from start_ns %" PRId64 " to %" PRId64
                    ". A time from its start needs a unit, as in 1.5s",
                    (double)time_between(layer->start_ns, layer->end_ns) / 1e9, layer->start_ns, layer->end_ns);
    return window->from < window->to || fail_usage(&selection->result->miss, "--from must come before --to");
}

static bool fail_step(Selection *selection, const Indexes *steps) {
    int64_t first = INT64_MAX, last = 0;
    for (Index i = 0; i < steps->count; i++) {
        first = smaller(first, step_number(selection->layer, steps->items[i]));
        last = larger(last, step_number(selection->layer, steps->items[i]));
    }
    if (!steps->count)
        return fail(&selection->result->miss, "has no steps");
    return fail(&selection->result->miss, "has no step %" PRId64 "; its steps are %" PRId64 " to %" PRId64,
                selection->filter->step, first, last);
}

/* A process without that step gets an empty window. */
static bool select_step(Selection *selection) {
    const Layer *layer = selection->layer;
    Indexes steps = list_steps(layer);
    Window *by_pid = allocate(string_id_count(layer), sizeof *by_pid);
    bool any = false;
    for (Index i = 0; i < steps.count; i++) {
        const Span *step = &layer->intervals.items[steps.items[i]];
        Window *window = &by_pid[pid_of(layer, step)];
        if (step_number(layer, steps.items[i]) != selection->filter->step)
            continue;
        *window = (Window){window->from < window->to ? window->from : step->start_ns, span_end(step)};
        any = true;
    }
    for (Index i = 0; i < layer->tracks.count; i++) {
        Window step = by_pid[layer->tracks.items[i].pid];
        selection->windows[i] =
            (Window){larger(step.from, selection->window.from), smaller(step.to, selection->window.to)};
    }
    any = any || fail_step(selection, &steps);
    free(by_pid);
    free(steps.items);
    return any;
}

bool select_times(Selection *selection) {
    if (!read_window(selection))
        return false;
    selection->windows = allocate(selection->layer->tracks.count, sizeof *selection->windows);
    for (Index i = 0; i < selection->layer->tracks.count; i++)
        selection->windows[i] = selection->window;
    return selection->filter->step == NO_NUMBER || select_step(selection);
}
