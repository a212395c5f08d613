/* A library that picks another kernel for the same op has replaced one, however different the names. */
#include "analysis/comparing/judging.h"
#include "base/number.h"

/* The kernels of one op that only one side has. */
typedef struct {
    Index largest[SIDE_COUNT], count[SIDE_COUNT];
    double most[SIDE_COUNT];
} Swap;

static int swapped_side(const Comparison *comparison, const Change *change) {
    return change->kind == KIND_KERNEL && change->caller != NO_INDEX ? only_side(comparison, change) : SIDE_COUNT;
}

static void move_into(Change *into, Change *from, Measurements *measurements) {
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        double *sums = values_of(measurements, measure, into->key),
               *values = values_of(measurements, measure, from->key);
        for (Index i = 0; i < measurements->repeats; i++) {
            sums[i] = isnan(sums[i]) ? values[i] : sums[i] + (isnan(values[i]) ? 0 : values[i]);
            values[i] = NAN;
        }
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        into->count[side] += from->count[side];
        into->present[side] = (Index)larger(into->present[side], from->present[side]);
        from->present[side] = 0;
    }
}

static void name_pair(Comparison *comparison, const Swap *swap) {
    Change *changes = comparison->changes.items;
    Buffer words = {0};
    buffer_add(&words, change_name(comparison, &changes[swap->largest[BASE]]));
    if (swap->count[BASE] + swap->count[NEW] > 2)
        buffer_printf(&words, " (%u kernels for %u in all)", swap->count[NEW], swap->count[BASE]);
    changes[swap->largest[NEW]].replaces = intern(&comparison->texts, buffer_text(&words));
    buffer_free(&words);
}

void pair_replaced_kernels(Comparison *comparison, Measurements *measurements) {
    Index callers = interner_count(&comparison->texts);
    Swap *swaps = allocate(callers, sizeof *swaps);
    Change *changes = comparison->changes.items;
    for (Index key = 0; key < comparison->changes.count; key++) {
        int side = swapped_side(comparison, &changes[key]);
        if (side == SIDE_COUNT)
            continue;
        Swap *swap = &swaps[changes[key].caller];
        double total = 0;
        for (Index i = 0; i < measurements->repeats; i++)
            total += fmax(values_of(measurements, TOTAL, key)[i], 0);
        if (!swap->count[side]++ || total > swap->most[side]) {
            swap->largest[side] = key;
            swap->most[side] = total;
        }
    }
    for (Index key = 0; key < comparison->changes.count; key++) {
        if (swapped_side(comparison, &changes[key]) == SIDE_COUNT)
            continue;
        const Swap *swap = &swaps[changes[key].caller];
        if (!swap->count[BASE] || !swap->count[NEW] || key == swap->largest[NEW])
            continue;
        renaming_add(&comparison->replaced, change_name(comparison, &changes[key]),
                     change_name(comparison, &changes[swap->largest[NEW]]));
        move_into(&changes[swap->largest[NEW]], &changes[key], measurements);
    }
    for (Index caller = 0; caller < callers; caller++)
        if (swaps[caller].count[BASE] && swaps[caller].count[NEW])
            name_pair(comparison, &swaps[caller]);
    free(swaps);
}
