/* Where in the program each op's cost lies, and what time in a Python frame no op has. A comparison blames by these. */
#include "derive/derive.h"
#include "derive/steps.h"

typedef enum { PLACED_OP_CPU, PLACED_OP_GPU, PLACED_FRAME, PLACED_LENT } PlacedKind;

typedef struct {
    PlacedKind kind;
    StringId name, place;
    uint32_t is_backward; /* Wide, since keys are compared as bytes. */
} PlaceKey;

typedef struct {
    PlaceKey key;
    int64_t total_ns, step_total_ns;
} PlaceTotal;

/* What lies around an interval, itself included. Each is an interval or NO_INDEX. */
typedef struct {
    Index place;   /* The function, module or annotation that best says where it is. */
    Index frame;   /* The program's own innermost frame, unless an op lies between. */
    Index library; /* The outermost other frame inside that. */
    bool is_backward;
} Around;

typedef struct {
    const Layer *layer;
    Around *around;
    Interner keys;
    VECTOR(PlaceTotal) totals;
} Placing;

static Role role_of(const Layer *layer, Index interval) {
    return interval == NO_INDEX ? ROLE_PLAIN : span_role(layer, &layer->intervals.items[interval]);
}

/* `is_own` and `is_forward` are of its label. Every module has a function called forward, so the module says more. */
static Around step_inside(const Layer *layer, Around around, Index interval, bool is_own, bool is_forward) {
    Role role = role_of(layer, interval), outer = role_of(layer, around.place);
    if (is_own)
        return (Around){is_forward && outer == ROLE_MODULE ? around.place : interval, interval, NO_INDEX,
                        around.is_backward};
    if (role == ROLE_MODULE || role == ROLE_ENGINE ||
        (role == ROLE_ANNOTATION && outer != ROLE_FRAME && outer != ROLE_MODULE))
        around.place = interval;
    if (role == ROLE_FRAME && around.library == NO_INDEX)
        around.library = interval;
    if (role == ROLE_OP || role == ROLE_ENGINE || role == ROLE_INPUT || role_is_call(role))
        around.frame = NO_INDEX;
    around.is_backward |= role == ROLE_ENGINE;
    return around;
}

static bool is_forward_label(const Layer *layer, const Label *label) {
    return text_ends(layer_text(layer, label->name), "): forward");
}

static Around *find_surroundings(const Layer *layer) {
    Around *all = allocate(layer->intervals.count, sizeof *all);
    bool *is_own = test_labels(layer, is_own_frame_label), *is_forward = test_labels(layer, is_forward_label);
    for (Index i = 0; i < layer->intervals.count; i++) {
        Index parent = layer->nesting.items[i].parent, label = layer->intervals.items[i].label;
        all[i] = step_inside(layer, parent < i ? all[parent] : (Around){NO_INDEX, NO_INDEX, NO_INDEX, false}, i,
                             is_own[label], is_forward[label]);
    }
    free(is_own);
    free(is_forward);
    return all;
}

static void add_time(Placing *placing, PlaceKey key, int64_t ns, Index step) {
    if (ns <= 0)
        return;
    Index index = intern(&placing->keys, KEY(key));
    if (index >= placing->totals.count)
        PUSH(placing->totals, (PlaceTotal){.key = key});
    add_to(&placing->totals.items[index].total_ns, ns);
    add_to(&placing->totals.items[index].step_total_ns, step == NO_INDEX ? 0 : ns);
}

/* A backward op that is in no function of the program's is placed where its forward op was. */
static void add_op_time(Placing *placing, PlacedKind kind, Index op, Index forward_op, int64_t ns, Index step) {
    const Layer *layer = placing->layer;
    Around around = placing->around[op];
    if (forward_op != NO_INDEX && role_of(layer, around.place) == ROLE_ENGINE &&
        placing->around[forward_op].place != NO_INDEX)
        around.place = placing->around[forward_op].place;
    if (around.place != NO_INDEX && around.place != op)
        add_time(placing,
                 (PlaceKey){kind, interval_name(layer, op), interval_name(layer, around.place), around.is_backward}, ns,
                 step);
}

static void add_frame_time(Placing *placing, Index interval, Index step) {
    const Layer *layer = placing->layer;
    const Nesting *nesting = &layer->nesting.items[interval];
    Around around = placing->around[interval];
    Index op = role_is_op(role_of(layer, interval)) ? interval : nesting->parent_op;
    add_time(placing,
             (PlaceKey){PLACED_FRAME, interval_name(layer, around.frame), interval_name(layer, around.library), false},
             nesting->self_ns, step);
    if (op != NO_INDEX)
        add_time(placing, (PlaceKey){PLACED_LENT, interval_name(layer, op), 0, false}, nesting->self_ns, step);
}

static void place_row(RowSource *w, Index i, Row *row) {
    static const char *const kinds[] = {"op_cpu", "op_gpu", "frame", "lent"};
    const PlaceTotal *total = row_item(w, i);
    put(row, "kind", cell_string(kinds[total->key.kind]));
    put(row, "name", cell_text(total->key.name ? layer_text(w->layer, total->key.name) : TEXT("")));
    put(row, "place", string_cell(w, total->key.place));
    put(row, "is_backward", cell_integer(total->key.is_backward));
    put(row, "total_ns", cell_integer(total->total_ns));
    put(row, "step_total_ns", cell_integer(total->step_total_ns));
}

void derive_places(Layer *layer, Rows *rows) {
    if (!has_label(layer, is_op_label))
        return;
    int64_t *self_ns = find_self_cpu_times(layer); /* First, since it needs more room for a while. */
    Placing placing = {.layer = layer, .around = find_surroundings(layer)};
    Index *steps = find_all_steps(layer), *forward_ops = find_forward_ops(layer);
    for (Index i = 0; i < layer->intervals.count; i++) {
        if (role_is_op(role_of(layer, i)))
            add_op_time(&placing, PLACED_OP_CPU, i, forward_ops ? forward_ops[i] : NO_INDEX, self_ns[i], steps[i]);
        if (placing.around[i].frame != NO_INDEX)
            add_frame_time(&placing, i, steps[i]);
    }
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->op != NO_INDEX)
            add_op_time(&placing, PLACED_OP_GPU, launch->op, launch->forward_op, launch->span.duration_ns,
                        launch->step);
    }
    FREE_ALL(placing.around, steps, forward_ops, self_ns);
    interner_free(&placing.keys);
    rows[0] = ROWS(placing.totals, place_row);
}
