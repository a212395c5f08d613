#include "derive/selection.h"

#include <assert.h>

#include "base/sort.h"

bool is_any_label(const Layer *layer, const Label *label) {
    (void)layer, (void)label;
    return true;
}

bool is_op_label(const Layer *layer, const Label *label) {
    (void)layer;
    return role_is_op(label->role);
}

bool is_op_or_call_label(const Layer *layer, const Label *label) {
    (void)layer;
    return role_is_op(label->role) || role_is_call(label->role);
}

bool is_real_op_or_call_label(const Layer *layer, const Label *label) {
    return is_op_or_call_label(layer, label) && !role_is_annotation(label->role);
}

/* Frames read "path(line): function". Python's own modules come with no folder, so those that wrap calls are listed. */
bool is_own_frame_label(const Layer *layer, const Label *label) {
    static const char *const foreign[] = {
        "<",           "torch/",     "contextlib.py", "functools.py", "threading.py",   "typing.py",
        "copy.py",     "runpy.py",   "enum.py",       "queue.py",     "dataclasses.py", "multiprocessing/",
        "concurrent/", "importlib/", "logging/"};
    Text name = layer_text(layer, label->name), path = text_before(name, text_find(name, "): "));
    if (label->role != ROLE_FRAME || path.length == name.length)
        return false;
    bool is_own = !text_contains(path, "/torch/") && !text_contains(path, "/lib/python3.");
    is_own |= text_contains(path, "-packages/") && !text_contains(path, "/torch/");
    for (size_t i = 0; is_own && i < COUNT_OF(foreign); i++)
        is_own = !text_starts(path, foreign[i]);
    return is_own;
}

bool is_host_collective_label(const Layer *layer, const Label *label) {
    static const char *const libraries[] = {"gloo:", "mpi:", "ucc:", "MPI_", "PMPI_"};
    static const char *const chores[] = {"_Init", "_Finalize", "_Comm_", "_File_", "_Type_", "_Wtime"};
    Text name = layer_text(layer, label->name);
    bool is_one = false;
    for (size_t i = 0; is_op_or_call_label(layer, label) && i < COUNT_OF(libraries); i++)
        is_one |= text_starts(name, libraries[i]);
    for (size_t i = 0; is_one && i < COUNT_OF(chores); i++)
        is_one = !text_contains(name, chores[i]);
    return is_one;
}

bool has_label(const Layer *layer, LabelTest test) {
    for (Index i = 0; i < layer->labels.count; i++)
        if (test(layer, &layer->labels.items[i]))
            return true;
    return false;
}

bool *test_labels(const Layer *layer, LabelTest test) {
    bool *passes = allocate(layer->labels.count, sizeof *passes);
    for (Index i = 0; i < layer->labels.count; i++)
        passes[i] = test(layer, &layer->labels.items[i]);
    return passes;
}

typedef struct {
    int64_t end_ns;
    Index interval;
} OpenSpan;

static int latest_end_first(const void *open, const void *end_ns, const void *unused) {
    (void)unused;
    return ORDER(*(const int64_t *)end_ns, ((const OpenSpan *)open)->end_ns);
}

/* Sorted by start, longest first, the innermost span that holds another is the last one before it to end no earlier. */
Index *find_enclosing(const Layer *layer, LabelTest counts) {
    Index *enclosing = allocate_indexes(layer->intervals.count);
    bool *passes = test_labels(layer, counts);
    VECTOR(OpenSpan) open = {0}; /* Each holds the next, so their ends never rise. */
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        assert(i == 0 || span[-1].track <= span->track);
        if (i > 0 && span[-1].track != span->track)
            open.count = 0;
        int64_t end_ns = span_end(span);
        Index holders = open.count ? COUNT_UP_TO(open, &end_ns, latest_end_first, NULL) : 0;
        if (open.items && holders)
            enclosing[i] = open.items[holders - 1].interval;
        if (passes[span->label]) {
            open.count = holders;
            PUSH(open, (OpenSpan){end_ns, i});
        }
    }
    free(open.items);
    free(passes);
    return enclosing;
}

int64_t *find_self_times(const Layer *layer, const Index *parents, LabelTest subtracts) {
    const Span *spans = layer->intervals.items;
    bool *passes = test_labels(layer, subtracts);
    int64_t *self_ns = allocate(layer->intervals.count, sizeof *self_ns);
    int64_t *reach = allocate(layer->intervals.count, sizeof *reach);
    for (Index i = 0; i < layer->intervals.count; i++) {
        self_ns[i] = spans[i].duration_ns;
        reach[i] = spans[i].start_ns;
        if (parents[i] != NO_INDEX && passes[spans[i].label])
            self_ns[parents[i]] -= cover(&reach[parents[i]], spans[i].start_ns, span_end(&spans[i]));
    }
    free(reach);
    free(passes);
    return self_ns;
}

Indexes select_intervals(const Layer *layer, LabelTest test) {
    Indexes selected = {0};
    bool *passes = test_labels(layer, test);
    for (Index i = 0; i < layer->intervals.count; i++)
        if (passes[layer->intervals.items[i].label])
            PUSH(selected, i);
    free(passes);
    return selected;
}

static int compare_to_moment(const void *index, const void *key, const void *spans) {
    const Span *span = (const Span *)spans + *(const Index *)index, *moment = key;
    return span->track != moment->track ? ORDER(span->track, moment->track) : ORDER(span->start_ns, moment->start_ns);
}

Index last_to_start(const Layer *layer, const Indexes *selected, Index track, int64_t time_ns) {
    Span moment = {.start_ns = time_ns, .track = track};
    Index count = COUNT_UP_TO(*selected, &moment, compare_to_moment, layer->intervals.items);
    return count && layer->intervals.items[selected->items[count - 1]].track == track ? selected->items[count - 1]
                                                                                      : NO_INDEX;
}

int64_t *find_self_cpu_times(const Layer *layer) {
    Index *parent_ops = allocate(layer->intervals.count, sizeof *parent_ops);
    for (Index i = 0; i < layer->intervals.count; i++)
        parent_ops[i] = layer->nesting.items[i].parent_op;
    int64_t *self_ns = find_self_times(layer, parent_ops, is_op_or_call_label);
    free(parent_ops);
    return self_ns;
}

bool is_module_label(const Layer *layer, const Label *label) {
    (void)layer;
    return label->role == ROLE_MODULE;
}

StringId own_name(Layer *layer, const Label *label) {
    (void)layer;
    return label->name;
}

StringId class_name(Layer *layer, const Label *label) {
    char *name = copy_text(layer_text(layer, label->name));
    Text class = text_of(name);
    text_take(&class, "nn.Module: ");
    size_t underscore = text_find_last_byte(class, '_');
    Text number = text_from(text_from(class, underscore), 1);
    if (text_take_digits(&number).length && !number.length)
        class.length = underscore;
    StringId id = layer_string(layer, class);
    free(name);
    return id;
}

StringId caller_name(const Layer *layer, Index op) {
    if (op == NO_INDEX)
        return 0;
    const Label *label = &layer->labels.items[layer->intervals.items[op].label];
    return label->role == ROLE_STEP ? 0 : label->name;
}

Index outermost_op_around(const Layer *layer, Index interval) {
    Index outermost = NO_INDEX;
    while ((interval = layer->nesting.items[interval].parent_op) != NO_INDEX)
        if (!role_is_annotation(span_role(layer, &layer->intervals.items[interval])))
            outermost = interval;
    return outermost;
}
