#include "derive/savings/study.h"

bool is_steady_launch(const Study *study, const Launch *launch) {
    return launch->span.start_ns != NO_NUMBER &&
           (launch_caller(launch) == NO_INDEX ? launch->span.start_ns >= study->table.steps.steady_from_ns
                                              : study->is_steady[launch_caller(launch)]);
}

double share_of_category(const Study *study, PathCategory category) {
    double share = 0;
    for (Index i = 0; i < study->shares->count; i++)
        share += study->shares->items[i].category == category ? study->shares->items[i].all : 0;
    return share;
}

PathShare largest_share(const Study *study, PathCategory category) {
    for (Index i = 0; i < study->shares->count; i++)
        if (study->shares->items[i].category == category)
            return study->shares->items[i];
    return (PathShare){.category = category};
}

void tally_add(Tally *tally, StringId first, StringId second, double amount) {
    StringId key[] = {first, second};
    Index index = intern(&tally->keys, KEY(key));
    if (index >= tally->sums.count)
        PUSH(tally->sums, 0);
    tally->all += amount;
    if ((tally->sums.items[index] += amount) > tally->most)
        tally->most = tally->sums.items[index], tally->first = first, tally->second = second;
}

void tally_free(Tally *tally) {
    interner_free(&tally->keys);
    free(tally->sums.items);
}

bool has_remedy(const Study *study, const char *rule) {
    for (Index i = 0; i < study->remedies.count; i++)
        if (strcmp(study->remedies.items[i].rule, rule) == 0)
            return true;
    return false;
}
