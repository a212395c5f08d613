/* The rule fusion: each run of elementwise kernels and copies becomes its longest. */
#include "derive/savings/study.h"

/* Below this share, the kernels are not why they are slow to launch either. */
#define LEAST_FUSED_SHARE 0.05

static bool is_elementwise(const Layer *layer, const Label *label) {
    Text name = layer_text(layer, label->name);
    return label->role == ROLE_MEMCPY ? text_contains(name, "DtoD")
                                      : label->role == ROLE_KERNEL && (text_contains(name, "elementwise_kernel") ||
                                                                       text_contains(name, "CatArrayBatchedCopy"));
}

/* An op that goes takes its time on the CPU along. */
static void fuse(const Study *study, const Remedy *remedy, Pace *pace) {
    (void)remedy;
    const Layer *layer = study->layer;
    bool *is_gone = allocate(layer->intervals.count, sizeof *is_gone);
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (!study->is_fused[i])
            continue;
        pace->launches[i] = 0;
        if (launch->call != NO_INDEX && !is_replayed(layer, study->names, launch))
            is_gone[text_starts(layer_text(layer, interval_name(layer, launch->op)), "aten::") ? launch->op
                                                                                               : launch->call] = true;
    }
    for (Index i = 0; i < layer->intervals.count; i++) {
        is_gone[i] |= layer->nesting.items[i].parent < i && is_gone[layer->nesting.items[i].parent];
        pace->intervals[i] = is_gone[i] ? 0 : pace->intervals[i];
    }
    free(is_gone);
}

static bool continues_run(const Layer *layer, const bool *fuses, const Launch *launch) {
    Index caller = launch_caller(launch), before = launch_caller(&launch[-1]);
    return fuses[launch->span.label] && launch->span.track == launch[-1].span.track &&
           launch->step == launch[-1].step &&
           (caller == NO_INDEX || before == NO_INDEX ||
            layer->intervals.items[caller].track == layer->intervals.items[before].track);
}

static double mark_runs(Study *study, double *count) {
    const Layer *layer = study->layer;
    const Launch *launches = layer->launches.items;
    bool *fuses = test_labels(layer, is_elementwise);
    double saved_ns = 0;
    for (Index i = 0, longest = NO_INDEX; i < layer->launches.count; i++) {
        bool is_part = fuses[launches[i].span.label] && is_steady_launch(study, &launches[i]);
        if (!is_part || longest == NO_INDEX || !continues_run(layer, fuses, &launches[i])) {
            longest = is_part ? i : NO_INDEX;
            continue;
        }
        Index shorter = launches[i].span.duration_ns > launches[longest].span.duration_ns ? longest : i;
        longest = shorter == i ? longest : i;
        study->is_fused[shorter] = true;
        saved_ns += (double)launches[shorter].span.duration_ns;
        ++*count;
    }
    free(fuses);
    return saved_ns;
}

/* The module class with the most, or else the Python function; or else the op. */
static void name_place(Study *study, Remedy *remedy) {
    Layer *layer = study->layer;
    Index *modules = find_enclosing(layer, is_module_label);
    Tally places = {0}, kernels = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        Index caller = launch_caller(launch), module = caller == NO_INDEX ? NO_INDEX : modules[caller];
        if (!study->is_fused[i])
            continue;
        StringId place = module != NO_INDEX
                             ? class_name(layer, &layer->labels.items[layer->intervals.items[module].label])
                         : caller != NO_INDEX ? interval_name(layer, study->frames[caller])
                                              : 0;
        tally_add(&kernels, name_of_launch(layer, study->names, launch).string, 0, (double)launch->span.duration_ns);
        if (place)
            tally_add(&places, place, 0, (double)launch->span.duration_ns);
    }
    remedy->variant = 2 * places.all > kernels.all ? "place" : NULL;
    remedy->subject.string = remedy->variant ? places.first : kernels.first;
    tally_free(&places);
    tally_free(&kernels);
    free(modules);
}

void propose_fusion(Study *study) {
    Remedy remedy = {"fusion", fuse, .most = 1};
    if (mark_runs(study, &remedy.count) < LEAST_FUSED_SHARE * study->steady_ns) {
        memset(study->is_fused, 0, study->layer->launches.count);
        return;
    }
    remedy.count /= study->steps;
    name_place(study, &remedy);
    PUSH(study->remedies, remedy);
}
