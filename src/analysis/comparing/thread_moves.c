/* Functions that went to another thread. */
#include "analysis/comparing/judging.h"

typedef struct {
    unsigned sides; /* A bit for each that has the thread. */
    double growth;  /* Of the function in hand. */
} Thread;

/* The thread that lost most of the function and the one that gained most must each have changed by half of it. */
static void find_thread_move(const Comparison *comparison, Charges charges, Thread *threads, Change *change) {
    for (const Charge *charge = charges.first; charge < charges.end; charge++)
        threads[charge->thread].growth += charge_growth(comparison, charge);
    Index from = charges.first->thread, to = from;
    for (const Charge *charge = charges.first; charge < charges.end; charge++) {
        from = threads[charge->thread].growth < threads[from].growth ? charge->thread : from;
        to = threads[charge->thread].growth > threads[to].growth ? charge->thread : to;
    }
    double moved = fmin(-threads[from].growth, threads[to].growth);
    for (const Charge *charge = charges.first; charge < charges.end; charge++)
        threads[charge->thread].growth = 0;
    Change part = *change;
    part.tests[OWN] = (Test){.mean[NEW] = moved, .estimate[NEW] = moved};
    /* A thread is called after its program, and two builds of that often have two names. */
    bool is_renamed = threads[from].sides == 1U << BASE && threads[to].sides == 1U << NEW;
    if (is_renamed || 2 * moved <= change->tests[OWN].mean[BASE] || !is_beyond_chance(comparison, &part, OWN))
        return;
    change->moved_from = from;
    change->moved_to = to;
}

void find_thread_moves(Comparison *comparison, const Measurements *measurements) {
    Thread *threads = allocate(interner_count(&comparison->texts), sizeof *threads);
    for (Index i = 0; i < measurements->charges.count; i++) {
        const Charge *charge = &measurements->charges.items[i];
        if (charge->thread != NO_INDEX)
            threads[charge->thread].sides |= 1U << side_of_repeat(comparison, charge->repeat);
    }
    for (Index key = 0; key < comparison->changes.count; key++) {
        Change *change = &comparison->changes.items[key];
        Charges charges = change->kind == KIND_FUNCTION && change->matters && change->moved_from == NO_INDEX
                              ? charges_of(measurements, key)
                              : (Charges){0};
        if (charges.first != charges.end)
            find_thread_move(comparison, charges, threads, change);
    }
    free(threads);
}
