/* The rules allocation and pageable_copy: calls that are fine once, and slow in every step. */
#include "derive/savings/study.h"
#include "derive/steps.h"

/* With no steps, so many copies are part of a loop. */
#define REPEATED_COPIES 10.0

bool is_allocation_label(const Layer *layer, const Label *label) {
    static const char *const verbs[] = {"Malloc", "Free", "HostAlloc", "MemAlloc", "HostRegister", "HostUnregister"};
    bool is_one = false;
    for (size_t i = 0; role_is_call(label->role) && i < COUNT_OF(verbs); i++)
        is_one |= text_contains(layer_text(layer, label->name), verbs[i]);
    return is_one;
}

/* The user's Python frame around it, or else its outermost op. 0 for NO_INDEX. */
static StringId place_of_call(const Study *study, Index call) {
    if (call == NO_INDEX)
        return 0;
    Index frame = study->frames[call];
    return interval_name(study->layer, frame == NO_INDEX ? outermost_op_around(study->layer, call) : frame);
}

static void without_allocations(const Study *study, const Remedy *remedy, Pace *pace) {
    (void)remedy;
    bool *allocates = test_labels(study->layer, is_allocation_label);
    for (Index i = 0; i < study->layer->intervals.count; i++)
        pace->intervals[i] =
            allocates[study->layer->intervals.items[i].label] && study->is_steady[i] ? 0 : pace->intervals[i];
    free(allocates);
}

void propose_allocations(Study *study) {
    const Layer *layer = study->layer;
    if (!study->baseline.steps || !has_label(layer, is_allocation_label))
        return;
    Indexes calls = select_intervals(layer, is_allocation_label), steps = list_steps(layer);
    Tally tally = {0}, by_step = {0};
    double count = 0;
    for (Index i = 0; i < calls.count; i++) {
        Index call = calls.items[i];
        if (!study->is_steady[call])
            continue;
        tally_add(&tally, interval_name(layer, call), place_of_call(study, call),
                  (double)layer->intervals.items[call].duration_ns);
        tally_add(&by_step, step_of(layer, &steps, call), 0, 1);
        count++;
    }
    if (tally.all >= LEAST_SHARE * study->steady_ns && 2 * by_step.sums.count >= study->steps)
        PUSH(study->remedies, (Remedy){"allocation",
                                       without_allocations,
                                       {tally.first, 0},
                                       tally.second,
                                       .count = count / study->steps,
                                       .most = 1});
    tally_free(&tally);
    tally_free(&by_step);
    free(calls.items);
    free(steps.items);
}

static bool is_pageable(const Layer *layer, const Label *label) {
    return label->role == ROLE_MEMCPY && text_contains(layer_text(layer, label->name), "Pageable");
}

static void without_pageable_copies(const Study *study, const Remedy *remedy, Pace *pace) {
    (void)remedy;
    bool *is_copy = test_labels(study->layer, is_pageable);
    for (Index i = 0; i < study->layer->launches.count; i++) {
        const Launch *launch = &study->layer->launches.items[i];
        if (!is_copy[launch->span.label] || !is_steady_launch(study, launch))
            continue;
        pace->launches[i] = 0;
        if (launch->call != NO_INDEX)
            pace->intervals[launch->call] = 0;
    }
    free(is_copy);
}

/* Only their own length counts: a small copy that waits for the GPU is a sync. */
void propose_pageable_copies(Study *study) {
    const Layer *layer = study->layer;
    bool *is_copy = test_labels(layer, is_pageable);
    Tally tally = {0};
    double count = 0;
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (!is_copy[launch->span.label] || !is_steady_launch(study, launch))
            continue;
        tally_add(&tally, span_name(layer, &launch->span), place_of_call(study, launch->call),
                  (double)launch->span.duration_ns);
        count++;
    }
    if (tally.all >= LEAST_SHARE * study->steady_ns && (study->baseline.steps || count >= REPEATED_COPIES))
        PUSH(study->remedies, (Remedy){"pageable_copy",
                                       without_pageable_copies,
                                       {tally.first, 0},
                                       tally.second,
                                       .count = count / study->steps,
                                       .most = 1});
    tally_free(&tally);
    free(is_copy);
}
