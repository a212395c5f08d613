#include "derive/stack_totals.h"

enum { DEEPEST = 256 };

#define LEAST_PERCENT 10.0

typedef struct {
    StackCursor cursor;
    Index function;
    int64_t amount;
} Follower;

typedef VECTOR(Follower) Followers;

/* Moves all one call down, and returns the function that they weigh most in. `totals` is by function, and left at 0. */
static HotCall step_down(const Walker *walker, Followers *followers, int64_t *totals) {
    HotCall heaviest = {NO_INDEX, 0};
    Index kept = 0;
    for (Index i = 0; i < followers->count; i++) {
        Follower follower = followers->items[i];
        Index site = cursor_step(walker, &follower.cursor);
        if (site == NO_INDEX)
            continue;
        follower.function = walker->sites.items[site].function;
        add_to(&totals[follower.function], follower.amount);
        followers->items[kept++] = follower;
    }
    followers->count = kept;
    for (Index i = 0; i < kept; i++) {
        Index function = followers->items[i].function;
        if (totals[function] > heaviest.total ||
            (totals[function] == heaviest.total &&
             text_compare(interner_key(&walker->names, function), interner_key(&walker->names, heaviest.function)) < 0))
            heaviest = (HotCall){function, totals[function]};
        totals[function] = 0;
    }
    return heaviest;
}

HotPath find_hot_path(const Walker *walker, const StackWeights *weights) {
    Followers followers = {0};
    HotPath path = {0};
    int64_t *totals = allocate(interner_count(&walker->names), sizeof *totals);
    double whole = 0;
    for (Index i = 0; i < weights->count; i++)
        if (weights->items[i].amount > 0) {
            PUSH(followers, (Follower){cursor_on(walker, weights->items[i].stack), 0, weights->items[i].amount});
            whole += (double)weights->items[i].amount;
        }
    while (path.count < DEEPEST) {
        HotCall call = step_down(walker, &followers, totals);
        if (!call.total || 100 * (double)call.total < LEAST_PERCENT * whole)
            break;
        PUSH(path, call);
        Index kept = 0;
        for (Index i = 0; i < followers.count; i++)
            if (followers.items[i].function == call.function)
                followers.items[kept++] = followers.items[i];
        followers.count = kept;
    }
    free(followers.items);
    free(totals);
    return path;
}
