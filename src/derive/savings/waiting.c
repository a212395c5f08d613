/* The rules input, communication and sync: the program waits for something. */
#include "derive/changes.h"
#include "derive/savings/study.h"

/* With no steps, a sync must come this often to be part of a loop. */
#define REPEATED_SYNCS 10.0

static void without_input(const Study *study, const Remedy *remedy, Pace *pace) {
    (void)remedy;
    apply_change(&study->table, &(Change){.kind = CHANGE_INPUT}, pace);
}

void propose_input(Study *study) {
    const Layer *layer = study->layer;
    Remedy remedy = {"input", without_input, .most = share_of_category(study, PATH_INPUT)};
    for (Index i = 0; i < layer->labels.count; i++)
        remedy.subject.string =
            layer->labels.items[i].role == ROLE_INPUT ? layer->labels.items[i].name : remedy.subject.string;
    remedy.variant = text_contains(name_text(layer, remedy.subject), "_SingleProcess") ? "no workers" : NULL;
    if (remedy.most >= LEAST_SHARE)
        PUSH(study->remedies, remedy);
}

static void without_communication(const Study *study, const Remedy *remedy, Pace *pace) {
    (void)remedy;
    apply_change(&study->table, &(Change){.kind = CHANGE_COMMUNICATION}, pace);
}

void propose_communication(Study *study) {
    Remedy remedy = {"communication", without_communication, largest_share(study, PATH_COMMUNICATION).name, .most = 1};
    if (share_of_category(study, PATH_COMMUNICATION) >= LEAST_SHARE)
        PUSH(study->remedies, remedy);
}

static void without_syncs(const Study *study, const Remedy *remedy, Pace *pace) {
    (void)remedy;
    for (Index i = 0; i < study->layer->intervals.count; i++)
        pace->syncs[i] = study->is_steady[i] ? 0 : pace->syncs[i];
}

/* One that is gone only leaves the wait to the next, so all go together, under the name of the longest. */
void propose_syncs(Study *study) {
    const Layer *layer = study->layer;
    const Moment *moments = study->table.moments.items;
    Tally tally = {0};
    double count = 0;
    for (Index i = 0; i < study->table.waits.count; i++) {
        const Wait *wait = &study->table.waits.items[i];
        if (wait->kind != BY_SYNC || wait->from == wait->until || !study->is_steady[wait->call])
            continue;
        Index op = outermost_op_around(layer, wait->call);
        tally_add(&tally, interval_name(layer, op == NO_INDEX ? wait->call : op),
                  interval_name(layer, study->frames[wait->call]),
                  (double)time_between(moments[wait->from].time_ns, moments[wait->until].time_ns));
        count++;
    }
    Remedy remedy = {"sync",
                     without_syncs,
                     {tally.first, 0},
                     tally.second,
                     tally.most < 0.9 * tally.all ? "several" : NULL,
                     count / study->steps,
                     .most = 1};
    if (tally.all >= LEAST_SHARE * study->steady_ns && (study->baseline.steps || count >= REPEATED_SYNCS))
        PUSH(study->remedies, remedy);
    tally_free(&tally);
}
