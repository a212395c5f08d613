/* The totals of each op, module and Python frame. */
#include "derive/derivations.h"
#include "derive/selection.h"

/* The totals of one op, module or frame. */
typedef struct {
    StringId name, category, module_path, input_shapes;
    int64_t calls, cpu_ns, self_cpu_ns, gpu_ns, total_gpu_ns;
    bool is_module;
} Scope;

typedef VECTOR(Scope) Scopes;

typedef struct {
    Index op;
    StringId kernel_name;
    int64_t launches, gpu_ns;
} OpKernel;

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
    bool is_of_ops;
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
            PUSH(*summing->scopes, (Scope){.name = name_of(summing, i),
                                           .category = label->category,
                                           .is_module = label->role == ROLE_MODULE});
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
        Index owner = summing->is_of_ops ? launch->op : launch_caller(launch);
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

static void op_kernel_row(RowSource *w, Index i, Row *row) {
    const OpKernel *pair = row_item(w, i);
    put(row, "op_id", record_id(w, RECORD_DERIVED, pair->op));
    put(row, "kernel_name", string_cell(w, pair->kernel_name));
    put(row, "launches", cell_integer(pair->launches));
    put(row, "gpu_time_ns", cell_integer(pair->gpu_ns));
    put(row, "gpu_time_us", microseconds(pair->gpu_ns));
}

static Rows sum_op_kernels(const Layer *layer, const Summing *ops) {
    VECTOR(OpKernel) op_kernels = {0};
    Interner pairs = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->op == NO_INDEX)
            continue;
        Index pair[] = {scope_of(ops, launch->op), span_name(layer, &launch->span)};
        Index index = intern(&pairs, KEY(pair));
        if (index >= op_kernels.count)
            PUSH(op_kernels, (OpKernel){.op = pair[0], .kernel_name = pair[1]});
        op_kernels.items[index].launches++;
        add_to(&op_kernels.items[index].gpu_ns, launch->span.duration_ns);
    }
    interner_free(&pairs);
    return ROWS(op_kernels, op_kernel_row);
}

/* `op_kernels` is given for ops alone. */
static Scopes sum_scopes(Layer *layer, ScopeKind kind, Rows *op_kernels) {
    Scopes scopes = {0};
    if (!has_label(layer, kind.counts))
        return scopes;
    Summing summing = {layer,
                       &scopes,
                       allocate(layer->labels.count, sizeof(StringId)),
                       NULL,
                       find_enclosing(layer, kind.counts),
                       op_kernels != NULL};
    for (Index i = 0; i < layer->labels.count; i++)
        if (kind.counts(layer, &layer->labels.items[i]))
            summing.name_of_label[i] = kind.name_of(layer, &layer->labels.items[i]);
    summing.scope_of_name = allocate_indexes(string_id_count(layer));
    sum_cpu_time(&summing, kind.subtracts);
    sum_gpu_time(&summing);
    if (op_kernels)
        *op_kernels = sum_op_kernels(layer, &summing);
    free(summing.enclosing);
    free(summing.name_of_label);
    free(summing.scope_of_name);
    return scopes;
}

static void scope_row(RowSource *w, Index i, Row *row) {
    const Scope *scope = row_item(w, i);
    put(row, "name", string_cell(w, scope->name));
    put(row, "calls", cell_integer(scope->calls));
    put(row, "cpu_time_ns", cell_integer(scope->cpu_ns));
    put(row, "self_cpu_time_ns", cell_integer(scope->self_cpu_ns));
    put(row, "gpu_time_ns", cell_integer(scope->gpu_ns));
    put(row, "total_gpu_time_ns", cell_integer(scope->total_gpu_ns));
}

static void op_row(RowSource *w, Index i, Row *row) {
    const Scope *op = row_item(w, i);
    scope_row(w, i, row);
    put(row, "event_category", string_cell(w, op->category));
    put(row, "module_path", string_cell(w, op->module_path));
    put(row, "input_shapes", string_cell(w, op->input_shapes));
    put(row, "cpu_time_us", microseconds(op->cpu_ns));
    put(row, "self_cpu_time_us", microseconds(op->self_cpu_ns));
    put(row, "gpu_time_us", microseconds(op->gpu_ns));
}

static void code_row(RowSource *w, Index i, Row *row) {
    put(row, "kind", cell_string(((const Scope *)row_item(w, i))->is_module ? "module" : "frame"));
    scope_row(w, i, row);
}

void derive_op_totals(Layer *layer, Rows *rows) {
    Scopes ops = sum_scopes(layer, (ScopeKind){is_op_label, is_op_or_call_label, own_name}, &rows[1]);
    rows[0] = ROWS(ops, op_row);
}

void derive_code_totals(Layer *layer, Rows *rows) {
    Scopes modules = sum_scopes(layer, (ScopeKind){is_module_label, is_module_label, own_name}, NULL);
    Scopes code = sum_scopes(layer, (ScopeKind){is_module_label, is_module_label, class_name}, NULL);
    Scopes frames = sum_scopes(layer, (ScopeKind){is_own_frame_label, is_own_frame_label, own_name}, NULL);
    for (Index i = 0; i < frames.count; i++)
        PUSH(code, frames.items[i]);
    free(frames.items);
    rows[0] = ROWS(modules, scope_row);
    rows[1] = ROWS(code, code_row);
}
