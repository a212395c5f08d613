/* Totals by name, so that summaries and comparisons need not read every span again. */
#include "derive/derive.h"
#include "derive/selection.h"

static void count_span(Layer *layer, const Span *span, int64_t self_ns) {
    Label *label = &layer->labels.items[span->label];
    label->count++;
    add_to(&label->total_ns, span->duration_ns);
    add_to(&label->self_ns, self_ns);
    if (layer->tracks.items[span->track].is_idle)
        add_to(&label->idle_ns, self_ns);
}

/* Ops, modules and frames are summed alike: they nest, and own the launches made inside them. */
typedef struct {
    LabelTest counts, subtracts;
    LabelNaming name_of;
} ScopeKind;

typedef struct {
    const Layer *layer;
    Scopes *scopes;
    StringId *name_of_label; /* 0 for a label that does not count. */
    Index *scope_of_name;
    Index *enclosing;
} Summing;

static StringId name_of(const Summing *summing, Index interval) {
    return summing->name_of_label[summing->layer->intervals.items[interval].label];
}

static Index scope_of(const Summing *summing, Index interval) {
    return summing->scope_of_name[name_of(summing, interval)];
}

static bool is_scope(const Summing *summing, Index interval) {
    return name_of(summing, interval);
}

static void sum_cpu_time(const Summing *summing, LabelTest subtracts) {
    const Layer *layer = summing->layer;
    int64_t *self_ns = find_self_times(layer, summing->enclosing, subtracts);
    /* "First seen" goes by the clock, so that the order of events in the file changes nothing. */
    typedef struct {
        int64_t shapes_ns, module_ns;
    } FirstSeen;
    VECTOR(FirstSeen) firsts = {0};
    for (Index i = 0; i < layer->intervals.count; i++) {
        if (!is_scope(summing, i))
            continue;
        const Span *span = &layer->intervals.items[i];
        const Label *label = &layer->labels.items[span->label];
        Index *index = &summing->scope_of_name[name_of(summing, i)];
        if (*index >= firsts.count) {
            *index = firsts.count;
            PUSH(*summing->scopes, (Scope){.name = name_of(summing, i), .category = label->category});
            PUSH(firsts, (FirstSeen){INT64_MAX, INT64_MAX});
        }
        Scope *scope = &summing->scopes->items[*index];
        FirstSeen *first = &firsts.items[*index];
        scope->calls++;
        add_to(&scope->cpu_ns, span->duration_ns);
        add_to(&scope->self_cpu_ns, self_ns[i]);
        ArgumentSet set =
            span->arguments.set == NO_INDEX ? (ArgumentSet){0} : layer->argument_sets.items[span->arguments.set];
        if (set.input_shapes && span->start_ns < first->shapes_ns) {
            scope->input_shapes = set.input_shapes;
            first->shapes_ns = span->start_ns;
        }
        if (set.module_path && span->start_ns < first->module_ns) {
            scope->module_path = set.module_path;
            first->module_ns = span->start_ns;
        }
    }
    free(firsts.items);
    free(self_ns);
}

/* Adds up `inside`, the GPU time of each call, by name. A call within another of the same name adds nothing. */
static void sum_outermost(const Summing *summing, const int64_t *inside) {
    Index *open_calls = allocate(summing->scopes->count, sizeof *open_calls);
    Index innermost = NO_INDEX;
    for (Index i = 0; i < summing->layer->intervals.count; i++) {
        if (!is_scope(summing, i))
            continue;
        for (; innermost != summing->enclosing[i]; innermost = summing->enclosing[innermost])
            open_calls[scope_of(summing, innermost)]--;
        if (open_calls[scope_of(summing, i)]++ == 0)
            add_to(&summing->scopes->items[scope_of(summing, i)].total_gpu_ns, inside[i]);
        innermost = i;
    }
    free(open_calls);
}

static void sum_gpu_time(const Summing *summing) {
    const Layer *layer = summing->layer;
    int64_t *inside = allocate(layer->intervals.count, sizeof *inside);
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        Index owner = summing->scopes == &layer->ops ? launch->op : launch_caller(launch);
        if (owner != NO_INDEX && !is_scope(summing, owner))
            owner = summing->enclosing[owner];
        if (owner == NO_INDEX)
            continue;
        add_to(&inside[owner], launch->span.duration_ns);
        add_to(&summing->scopes->items[scope_of(summing, owner)].gpu_ns, launch->span.duration_ns);
    }
    for (Index i = layer->intervals.count; i-- > 0;)
        if (inside[i] && summing->enclosing[i] != NO_INDEX)
            add_to(&inside[summing->enclosing[i]], inside[i]);
    sum_outermost(summing, inside);
    free(inside);
}

static void sum_op_kernels(Layer *layer, const Summing *ops) {
    Interner pairs = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->op == NO_INDEX)
            continue;
        Index pair[] = {scope_of(ops, launch->op), span_name(layer, &launch->span)};
        Index index = intern(&pairs, KEY(pair));
        if (index == layer->op_kernels.count)
            PUSH(layer->op_kernels, (OpKernel){.op = pair[0], .kernel_name = pair[1]});
        layer->op_kernels.items[index].launches++;
        add_to(&layer->op_kernels.items[index].gpu_ns, launch->span.duration_ns);
    }
    interner_free(&pairs);
}

static void sum_scopes(Layer *layer, Scopes *scopes, ScopeKind kind) {
    if (!has_label(layer, kind.counts))
        return;
    Summing summing = {layer, scopes, allocate(layer->labels.count, sizeof(StringId)), NULL,
                       find_enclosing(layer, kind.counts)};
    for (Index i = 0; i < layer->labels.count; i++)
        if (kind.counts(layer, &layer->labels.items[i]))
            summing.name_of_label[i] = kind.name_of(layer, &layer->labels.items[i]);
    summing.scope_of_name = allocate_indexes(interner_count(&layer->strings) + 1);
    sum_cpu_time(&summing, kind.subtracts);
    sum_gpu_time(&summing);
    if (scopes == &layer->ops)
        sum_op_kernels(layer, &summing);
    free(summing.enclosing);
    free(summing.name_of_label);
    free(summing.scope_of_name);
}

void derive_totals(Layer *layer) {
    for (Index i = 0; i < layer->intervals.count; i++)
        count_span(layer, &layer->intervals.items[i], layer->nesting.items[i].self_ns);
    for (Index i = 0; i < layer->launches.count; i++)
        count_span(layer, &layer->launches.items[i].span, layer->launches.items[i].span.duration_ns);
    sum_scopes(layer, &layer->ops, (ScopeKind){is_op_label, is_op_or_call_label, own_name});
    sum_scopes(layer, &layer->modules, (ScopeKind){is_module_label, is_module_label, own_name});
}

void derive_code_totals(Layer *layer) {
    sum_scopes(layer, &layer->module_classes, (ScopeKind){is_module_label, is_module_label, class_name});
    sum_scopes(layer, &layer->own_frames, (ScopeKind){is_own_frame_label, is_own_frame_label, own_name});
}
