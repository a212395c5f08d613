#include "derive/step_times.h"

#include "base/sort.h"
#include "derive/dependencies.h"
#include "derive/step_names.h"
#include "derive/steps.h"

int64_t step_length(const StepTime *step) {
    return step->is_first ? time_between(step->start_ns, step->done_ns) - step->held_ns
                          : time_between(step[-1].done_ns, step->done_ns);
}

bool counts_towards_step_time(const StepTimes *times, Index step) {
    const StepTime *own = &times->list.items[step];
    return !own->is_warm_up && (!own->is_first || step + 1 == times->list.count || own[1].is_first);
}

double mean_step_length(const StepTimes *times, Index steps, Index *counted) {
    double total_ns = 0;
    *counted = 0;
    for (Index i = 0; i < steps; i++) {
        *counted += counts_towards_step_time(times, i);
        total_ns += counts_towards_step_time(times, i) ? (double)step_length(&times->list.items[i]) : 0;
    }
    return *counted ? total_ns / *counted : 0;
}

int64_t lag_after_call(const Layer *layer, Index launch) {
    const Launch *own = &layer->launches.items[launch];
    int64_t lag_ns = time_between(span_end(&layer->intervals.items[launch_caller(own)]), own->span.start_ns);
    return lag_ns >= UNRECORDED_NS ? lag_ns : 0;
}

/* Until its earliest launch, a step has none of its own to wait for. It is never shorter than its CPU's own work. */
static void find_hold_up(const Layer *layer, StepTime *step) {
    const Span *spans = layer->intervals.items;
    int64_t called_ns = spans[launch_caller(&layer->launches.items[step->first_launch])].start_ns;
    int64_t early_ns = 0, waited_ns = 0, reach_ns = step->start_ns;
    for (Index i = step->interval + 1; i < layer->intervals.count && spans[i].track == spans[step->interval].track &&
                                       spans[i].start_ns < step->end_ns;
         i++) {
        if (span_role(layer, &spans[i]) != ROLE_WAIT)
            continue;
        waited_ns += cover(&reach_ns, spans[i].start_ns, smaller(span_end(&spans[i]), step->end_ns));
        early_ns = reach_ns <= called_ns ? waited_ns : early_ns;
    }
    step->held_ns = early_ns >= UNRECORDED_NS ? early_ns : 0;
    add_to(&step->held_ns, lag_after_call(layer, step->first_launch));
    add_to(&waited_ns, time_between(step->end_ns, step->done_ns));
    step->held_ns = smaller(step->held_ns, waited_ns);
}

static void add_launches(const Layer *layer, StepTimes *times) {
    const Launch *launches = layer->launches.items;
    for (Index i = 0, latest = NO_INDEX, place = 0; i < layer->launches.count; i++) {
        if (launches[i].step == NO_INDEX || launches[i].span.start_ns == NO_NUMBER)
            continue;
        place = launches[i].step == latest ? place : times->of_step[step_place(layer, latest = launches[i].step)];
        StepTime *step = &times->list.items[place];
        step->done_ns = larger(step->done_ns, span_end(&launches[i].span));
        if (step->first_launch == NO_INDEX || launches[i].span.start_ns < launches[step->first_launch].span.start_ns)
            step->first_launch = i;
    }
    for (StepTime *step = times->list.items; step < times->list.items + times->list.count; step++) {
        step->done_ns = step->is_first ? step->done_ns : larger(step->done_ns, step[-1].done_ns);
        if (step->is_first && step->first_launch != NO_INDEX)
            find_hold_up(layer, step);
    }
}

typedef struct {
    Index kind;
    int64_t length_ns;
} Length;

static int by_kind_and_length(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Length *a = first, *b = second;
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->length_ns, b->length_ns);
}

/* A step is measured against those of its name, since a prefill is no slow decode. */
static void find_warm_up(const Layer *layer, StepTimes *times) {
    VECTOR(Length) lengths = {0};
    Interner kinds = {0};
    Buffer key = {0};
    for (Index i = 0; i < times->list.count; i++, key.length = 0) {
        const Span *span = &layer->intervals.items[times->list.items[i].interval];
        buffer_add(&key, KEY(layer->tracks.items[span->track].pid));
        add_step_name(&key, layer_text(layer, span_name(layer, span)));
        PUSH(lengths, (Length){intern(&kinds, buffer_text(&key)), step_length(&times->list.items[i])});
    }
    Index *order = SORTED_ORDER(lengths, by_kind_and_length, NULL);
    int64_t *medians = allocate(interner_count(&kinds), sizeof *medians);
    for (Index from = 0, to = 0; from < lengths.count; from = to) {
        while (to < lengths.count && lengths.items[order[to]].kind == lengths.items[order[from]].kind)
            to++;
        medians[lengths.items[order[from]].kind] = lengths.items[order[(from + to - 1) / 2]].length_ns;
    }
    for (Index i = 0; i < lengths.count; i++) {
        StepTime *step = &times->list.items[i];
        step->is_warm_up =
            (step->is_first || step[-1].is_warm_up) && lengths.items[i].length_ns / 2 > medians[lengths.items[i].kind];
    }
    FREE_ALL(lengths.items, order, medians, key.bytes);
    interner_free(&kinds);
}

static bool is_warm_up_label(const Layer *layer, const Label *label) {
    return label->role == ROLE_ANNOTATION && says_warm_up(layer_text(layer, label->name));
}

static void find_steady_time(const Layer *layer, StepTimes *times) {
    times->steady_from_ns = times->list.count ? INT64_MAX : INT64_MIN;
    times->steady_to_ns = times->list.count ? INT64_MIN : INT64_MAX;
    for (const StepTime *step = times->list.items; step < times->list.items + times->list.count; step++) {
        times->steady_from_ns =
            step->is_warm_up ? times->steady_from_ns : smaller(times->steady_from_ns, step->start_ns);
        times->steady_to_ns = larger(times->steady_to_ns, step->done_ns);
    }
    if (times->list.count || !has_label(layer, is_warm_up_label))
        return;
    Indexes warm_ups = select_intervals(layer, is_warm_up_label);
    for (Index i = 0; i < warm_ups.count; i++)
        times->steady_from_ns = larger(times->steady_from_ns, span_end(&layer->intervals.items[warm_ups.items[i]]));
    free(warm_ups.items);
}

StepTimes find_step_times(const Layer *layer) {
    StepTimes times = {.of_step = allocate(layer->steps.count, sizeof(Index))};
    Indexes steps = list_steps(layer);
    for (Index i = 0; i < steps.count; i++) {
        const Span *span = &layer->intervals.items[steps.items[i]];
        bool is_first = !i || pid_of(layer, span) != pid_of(layer, &layer->intervals.items[steps.items[i - 1]]);
        PUSH(times.list,
             (StepTime){steps.items[i], span->start_ns, span_end(span), span_end(span), 0, NO_INDEX, is_first, false});
        times.of_step[step_place(layer, steps.items[i])] = i;
    }
    free(steps.items);
    if (times.list.count) {
        add_launches(layer, &times);
        find_warm_up(layer, &times);
    }
    find_steady_time(layer, &times);
    return times;
}

void step_times_free(StepTimes *times) {
    free(times->list.items);
    free(times->of_step);
}
