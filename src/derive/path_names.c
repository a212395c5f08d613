#include "derive/path_names.h"

#include "derive/critical_path.h"
#include "derive/step_names.h"

/* A profiler step's name would say nothing of where in the step the time went. */
static bool is_named_stretch(const Layer *layer, const Label *label) {
    return label->role == ROLE_ANNOTATION && !is_host_collective_label(layer, label);
}

static bool is_other_span(const Layer *layer, const Label *label) {
    return label->role == ROLE_PLAIN || label->role == ROLE_MODULE ||
           (label->role == ROLE_FRAME && !is_own_frame_label(layer, label));
}

static bool is_graph_launch(const Layer *layer, const Label *label) {
    return role_is_call(label->role) && text_contains(layer_text(layer, label->name), "GraphLaunch");
}

/* Ranges that differ only in a final number share a name. Ops and kernels do not: aten::log2 is no aten::log10. */
static Name *name_labels(const Layer *layer) {
    Name *names = allocate(layer->labels.count, sizeof *names);
    Index *firsts = allocate(layer->labels.count, sizeof *firsts); /* By stem. */
    Interner stems = {0};
    for (Index i = 0; i < layer->labels.count; i++) {
        const Label *label = &layer->labels.items[i];
        Text name = layer_text(layer, label->name), stem = without_final_number(name);
        names[i] = (Name){label->name, 0};
        if (stem.length == name.length || (label->role != ROLE_ANNOTATION && label->role != ROLE_PLAIN))
            continue;
        Index known = interner_count(&stems), index = intern(&stems, stem);
        Name *first = &names[firsts[index] = index == known ? i : firsts[index]];
        first->length = first->string == label->name ? first->length : (uint32_t)stem.length;
        names[i] = *first;
    }
    interner_free(&stems);
    free(firsts);
    return names;
}

const LabelTest namer_tests[] = {is_own_frame_label, is_named_stretch, is_other_span};

PathNames find_path_names(Layer *layer) {
    return (PathNames){
        name_labels(layer), test_labels(layer, is_graph_launch), {layer_string(layer, TEXT(BETWEEN_OPS)), 0}};
}

void path_names_free(PathNames *names) {
    free(names->of_labels);
    free(names->launches_graph);
}

bool is_replayed(const Layer *layer, const PathNames *names, const Launch *launch) {
    return launch->call != NO_INDEX && names->launches_graph[layer->intervals.items[launch->call].label];
}

/* A graph's kernels all have the one op that replays it, which tells none apart. */
Name name_of_launch(const Layer *layer, const PathNames *names, const Launch *launch) {
    bool has_op = caller_name(layer, launch->op) && launch->op != launch->step;
    return names->of_labels[has_op && !is_replayed(layer, names, launch) ? layer->intervals.items[launch->op].label
                                                                         : launch->span.label];
}
