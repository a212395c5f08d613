/* The rules launch_overhead, python, op and span: the largest names on the path, or the many small ones together. */
#include "derive/savings/study.h"

enum { MOST_NAMES = 5 };

#define MANY_LAUNCHES 20.0
#define SLOW_CALL_NS 1e6

/* A Python function that is quick in each call is to blame only with this share. So are launches together. */
#define LARGE_SHARE 0.1

static Name name_of_interval(const Study *study, Index interval) {
    Index namer = study->namers[interval];
    return namer == NO_INDEX ? study->names->between_ops
                             : study->names->of_labels[study->layer->intervals.items[namer].label];
}

/* A span of another thread may have lent its name to the time in no span. */
static void without_host_name(const Study *study, const Remedy *remedy, Pace *pace) {
    for (Index i = 0; i < study->layer->intervals.count; i++)
        if (study->table.categories[i] == PATH_HOST && names_equal(name_of_interval(study, i), remedy->subject))
            pace->intervals[i] = 0;
    pace->between = strcmp(remedy->rule, "span") == 0 ? 0 : pace->between;
}

static void without_launch_name(const Study *study, const Remedy *remedy, Pace *pace) {
    for (Index i = 0; i < study->layer->launches.count; i++)
        if (!study->is_fused[i] &&
            names_equal(name_of_launch(study->layer, study->names, &study->layer->launches.items[i]), remedy->subject))
            pace->launches[i] = 0;
}

static void without_host(const Study *study, const Remedy *remedy, Pace *pace) {
    (void)remedy;
    for (Index i = 0; i < study->layer->intervals.count; i++)
        pace->intervals[i] = study->table.categories[i] == PATH_HOST ? 0 : pace->intervals[i];
    pace->between = 0;
}

static Remedy describe_host_name(const Study *study, const PathShare *share) {
    const Layer *layer = study->layer;
    Remedy remedy = {
        "span", without_host_name, share->name, .variant = "unnamed", .most = share->all, .is_general = true};
    const Label *label = NULL;
    for (Index i = 0; i < layer->intervals.count; i++) {
        if (!names_equal(study->names->of_labels[layer->intervals.items[i].label], share->name))
            continue;
        label = &layer->labels.items[layer->intervals.items[i].label];
        remedy.count += study->is_steady[i];
    }
    bool is_slow = share->all * study->steady_ns >= remedy.count * SLOW_CALL_NS;
    remedy.count /= study->steps;
    remedy.variant = !label ? "unnamed" : role_is_annotation(label->role) ? "annotation" : NULL;
    if (label && is_own_frame_label(layer, label)) {
        remedy.rule = "python";
        remedy.is_general = !is_slow && share->all < LARGE_SHARE;
    } else if (label && is_real_op_or_call_label(layer, label)) {
        remedy.rule = "op";
        remedy.variant = role_is_call(label->role) ? "call" : "cpu";
    }
    return remedy;
}

static Remedy describe_launch_name(const Study *study, const PathShare *share) {
    const Layer *layer = study->layer;
    Remedy remedy = {"op",        without_launch_name,
                     share->name, .variant = share->category == PATH_MEMORY ? "copy" : "gpu",
                     .most = 1,   .is_general = true};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        remedy.count +=
            is_steady_launch(study, launch) && names_equal(name_of_launch(layer, study->names, launch), share->name);
    }
    remedy.count /= study->steps;
    return remedy;
}

/* `brief` is the share of the short stretches that no other rule has taken. Graphs are launched whole already. */
static bool propose_launch_overhead(Study *study, double brief) {
    const Layer *layer = study->layer;
    double launches = 0;
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        launches +=
            launch->call != NO_INDEX && is_steady_launch(study, launch) && !is_replayed(layer, study->names, launch);
    }
    if (brief < LARGE_SHARE || launches < MANY_LAUNCHES * study->steps ||
        brief * study->steady_ns > launches * (double)BRIEF_NS)
        return false;
    PUSH(study->remedies, (Remedy){"launch_overhead", without_host,
                                   .variant = has_label(layer, is_own_frame_label) ? "with stacks" : NULL,
                                   .count = launches / study->steps, .most = brief, .is_general = true});
    return true;
}

static bool is_taken(const Study *study, const PathShare *share) {
    Label label = {.name = share->name.string, .role = ROLE_CALL};
    for (Index i = 0; i < study->remedies.count; i++)
        if (study->remedies.items[i].apply == without_launch_name && share->category != PATH_HOST &&
            names_equal(study->remedies.items[i].subject, share->name))
            return true;
    return share->category == PATH_HOST && has_remedy(study, "allocation") && is_allocation_label(study->layer, &label);
}

void propose_names(Study *study) {
    VECTOR(Remedy) on_host = {0};
    VECTOR(double) briefs = {0};
    double brief = 0;
    for (Index i = 0, on_gpu = 0; i < study->shares->count; i++) {
        const PathShare *share = &study->shares->items[i];
        bool is_large = share->all >= LEAST_SHARE;
        if (is_large && is_taken(study, share))
            continue;
        brief += share->category == PATH_HOST || share->category == PATH_LAUNCH_GAP ? share->brief : 0;
        if (is_large && share->category == PATH_HOST && on_host.count < MOST_NAMES) {
            PUSH(on_host, describe_host_name(study, share));
            PUSH(briefs, LAST(on_host).is_general ? share->brief : 0);
            brief -= share->brief - LAST(briefs);
        } else if (is_large && (share->category == PATH_COMPUTE || share->category == PATH_MEMORY) &&
                   on_gpu++ < MOST_NAMES) {
            Remedy remedy = describe_launch_name(study, share);
            PUSH(study->remedies, remedy);
        }
    }
    bool has_overhead = propose_launch_overhead(study, brief);
    for (Index i = 0; i < on_host.count; i++) {
        on_host.items[i].most -= has_overhead ? briefs.items[i] : 0;
        if (on_host.items[i].most >= LEAST_SHARE)
            PUSH(study->remedies, on_host.items[i]);
    }
    free(on_host.items);
    free(briefs.items);
}
