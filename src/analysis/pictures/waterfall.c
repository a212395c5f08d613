#include "analysis/pictures/waterfall.h"

#include "base/number.h"
#include "base/sort.h"

static int largest_first(const void *a, const void *b, const void *changes) {
    const Change *all = changes;
    return ORDER(fabs(change_delta(&all[*(const Index *)b])), fabs(change_delta(&all[*(const Index *)a])));
}

Waterfall waterfall_of(const Comparison *comparison, Index kind, int64_t most_steps) {
    Waterfall waterfall = {0};
    const Change *changes = comparison->changes.items;
    for (Index i = 0; i < comparison->changes.count; i++)
        if (changes[i].kind == kind &&
            (!waterfall.steps.count || changes[i].unit == changes[waterfall.steps.items[0]].unit))
            PUSH(waterfall.steps, i);
    SORT(waterfall.steps, largest_first, changes);
    for (Index i = 0; i < waterfall.steps.count; i++) {
        const Change *change = &changes[waterfall.steps.items[i]];
        bool is_shown = i < most_steps && change_delta(change) != 0;
        for (int side = 0; side < SIDE_COUNT; side++) {
            waterfall.whole[side] += change_value(change, side);
            waterfall.rest[side] += is_shown ? 0 : change_value(change, side);
        }
        waterfall.others += !is_shown;
    }
    waterfall.steps.count -= waterfall.others;
    return waterfall;
}

Index dividing_kind(const Comparison *comparison) {
    static const Index kinds[] = {KIND_PATH,     KIND_SYMBOL, KIND_STALL,  KIND_STAGE,  KIND_KERNEL,
                                  KIND_INTERVAL, KIND_OP_GPU, KIND_OP_CPU, KIND_MODULE, KIND_FRAME};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (Index at = 0; at < comparison->changes.count; at++)
            if (comparison->changes.items[at].kind == kinds[i])
                return kinds[i];
    return NO_INDEX;
}
