#include "derive/stack_totals.h"

#include "base/sort.h"
#include "derive/derivations.h"
#include "derive/owner_totals.h"

/* Of the layer's weights at these indexes. */
static StackWeights sum_by_stack(const Layer *layer, const Index *chosen, Index count) {
    Index stacks = layer->stack_openings.count, kept = 0;
    StackWeight *all = allocate(stacks, sizeof *all);
    for (Index i = 0; i < stacks; i++)
        all[i].stack = NO_INDEX;
    for (Index i = 0; i < count; i++) {
        const Weight *weight = &layer->weights.items[chosen[i]];
        all[weight->stack].stack = weight->stack;
        add_to(&all[weight->stack].amount, weight->amount);
    }
    for (Index i = 0; i < stacks; i++)
        if (all[i].stack != NO_INDEX)
            all[kept++] = all[i];
    return (StackWeights){all, kept, stacks};
}

StackWeights weights_in(const Layer *layer, Index metric) {
    VECTOR(Index) chosen = {0};
    for (Index i = 0; i < layer->weights.count; i++)
        if (layer->weights.items[i].metric == metric)
            PUSH(chosen, i);
    StackWeights weights = sum_by_stack(layer, chosen.items, chosen.count);
    free(chosen.items);
    return weights;
}

static void count_once(FunctionTotal *sum, const StackWeights *weights, Index weight, Index depth) {
    if (sum->stacks > weight)
        return;
    sum->stacks = weight + 1;
    add_to(&sum->total, weights->items[weight].amount);
    sum->depths += (double)weights->items[weight].amount * depth;
}

FunctionTotal *find_function_totals(Walker *walker, const StackWeights *weights) {
    FunctionTotal *totals = allocate(interner_count(&walker->names), sizeof *totals);
    for (Index i = 0; i < weights->count; i++) {
        walk_stack(walker, weights->items[i].stack);
        for (Index depth = 0; depth < walker->path.count; depth++)
            count_once(&totals[site_at(walker, depth)->function], weights, i, depth);
        add_to(&totals[site_at(walker, walker->path.count - 1)->function].self, weights->items[i].amount);
    }
    return totals;
}

/* A row of any of the tables. `text` is a function's name, its callees, or a module. */
typedef struct {
    Index metric, function;
    StringId text;
    int64_t self, total;
    double depth;
} Sum;

typedef VECTOR(Sum) Sums;

/* One call in one stack. */
typedef struct {
    Index callee, weight;
} Call;

typedef struct {
    Layer *layer;
    Walker walker;
    Index metric;
    StringId modules_end; /* Later strings are lists of callees. */
    StackWeights weights;
    Sums functions, modules, hot_paths;
} Summing;

/* Every call in every stack, by caller: `ends` has where each function's stop. Sorting by counting needs no hash. */
static Call *list_calls(Summing *summing, size_t *ends) {
    Walker *walker = &summing->walker;
    Call *calls = NULL;
    for (int pass = 0; pass < 2; pass++) {
        for (Index i = 0; i < summing->weights.count; i++) {
            walk_stack(walker, summing->weights.items[i].stack);
            for (Index depth = 1; depth < walker->path.count; depth++) {
                size_t at = ends[site_at(walker, depth - 1)->function]++;
                if (calls)
                    calls[at] = (Call){site_at(walker, depth)->function, i};
            }
        }
        size_t start = 0;
        for (Index i = 0; !calls && i < interner_count(&walker->names); i++) {
            start += ends[i];
            ends[i] = start - ends[i];
        }
        calls = calls ? calls : allocate(start, sizeof *calls);
    }
    return calls;
}

/* By caller, as JSON objects of callee and total. The caller frees the array. */
static StringId *list_callees(Summing *summing) {
    Index functions = interner_count(&summing->walker.names);
    size_t *ends = allocate(functions, sizeof *ends);
    Call *calls = list_calls(summing, ends);
    FunctionTotal *totals = allocate(functions, sizeof *totals);
    StringId *lists = allocate(functions, sizeof *lists);
    Buffer json = {0};
    for (Index caller = 0; caller < functions; caller++, json.length = 0) {
        const Call *first = calls + (caller ? ends[caller - 1] : 0), *end = calls + ends[caller];
        for (const Call *call = first; call < end; call++)
            count_once(&totals[call->callee], &summing->weights, call->weight, 0);
        for (const Call *call = first; call < end; call++) {
            if (!totals[call->callee].stacks)
                continue;
            buffer_add(&json, json.length ? TEXT(",\"") : TEXT("{\""));
            buffer_add_integer(&json, call->callee);
            buffer_add(&json, TEXT("\":"));
            buffer_add_integer(&json, totals[call->callee].total);
            totals[call->callee] = (FunctionTotal){0};
        }
        buffer_add_byte(&json, '}');
        lists[caller] = first == end ? 0 : layer_string(summing->layer, buffer_text(&json));
    }
    buffer_free(&json);
    free(totals);
    free(calls);
    free(ends);
    return lists;
}

static void sum_functions(Summing *summing) {
    FunctionTotal *totals = find_function_totals(&summing->walker, &summing->weights);
    StringId *callees = list_callees(summing);
    for (Index i = 0; i < interner_count(&summing->walker.names); i++) {
        double depth = totals[i].total ? round(100 * totals[i].depths / (double)totals[i].total) / 100 : 0;
        if (totals[i].stacks)
            PUSH(summing->functions, (Sum){summing->metric, i, callees[i], totals[i].self, totals[i].total, depth});
    }
    free(callees);
    free(totals);
}

static void sum_modules(Summing *summing) {
    Walker *walker = &summing->walker;
    Index count = summing->modules_end;
    FunctionTotal *totals = allocate(count, sizeof *totals);
    for (Index i = 0; i < summing->weights.count; i++) {
        walk_stack(walker, summing->weights.items[i].stack);
        for (Index depth = 0; depth < walker->path.count; depth++)
            count_once(&totals[site_at(walker, depth)->module], &summing->weights, i, depth);
        add_to(&totals[site_at(walker, walker->path.count - 1)->module].self, summing->weights.items[i].amount);
    }
    for (StringId module = 0; module < count; module++)
        if (totals[module].stacks)
            PUSH(summing->modules, (Sum){summing->metric, 0, module, totals[module].self, totals[module].total, 0});
    free(totals);
}

typedef struct {
    StringId name;
    bool is_own;
} Function;

static void name_row(RowSource *w, Index i, Row *row) {
    put(row, "number", cell_integer(i));
    const Function *function = row_item(w, i);
    put(row, "name", string_cell(w, function->name));
    put(row, "is_own", cell_integer(function->is_own));
}

static const Sum *start_row(RowSource *w, Index i, Row *row) {
    const Sum *sum = row_item(w, i);
    put(row, "metric_id", record_id(w, RECORD_METRIC, sum->metric));
    put(row, "total", cell_integer(sum->total));
    return sum;
}

static void function_row(RowSource *w, Index i, Row *row) {
    const Sum *sum = start_row(w, i, row);
    put(row, "function", cell_integer(sum->function));
    put(row, "self", cell_integer(sum->self));
    put(row, "depth", cell_real(sum->depth));
    put(row, "callees", string_cell(w, sum->text));
}

static void module_row(RowSource *w, Index i, Row *row) {
    const Sum *sum = start_row(w, i, row);
    put(row, "module", string_cell(w, sum->text));
    put(row, "self", cell_integer(sum->self));
}

static void hot_call_row(RowSource *w, Index i, Row *row) {
    const Sum *sum = start_row(w, i, row);
    put(row, "function", cell_integer(sum->function));
    put(row, "depth", cell_integer((int64_t)sum->depth));
}

static int by_metric(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(((const Weight *)a)->metric, ((const Weight *)b)->metric);
}

void derive_stack_totals(Layer *layer, Rows *rows) {
    Summing summing = {.layer = layer, .walker = walker_of(layer)};
    VECTOR(Function) names = {0};
    for (Index i = 0; layer->weights.count && i < interner_count(&summing.walker.names); i++)
        PUSH(names, (Function){layer_string(layer, interner_key(&summing.walker.names, i)), false});
    CodeKind *kinds = classify_sites(&summing.walker);
    for (Index i = 0; names.count && i < summing.walker.sites.count; i++)
        names.items[summing.walker.sites.items[i].function].is_own |= kinds[i] == CODE_OWN;
    rows[4] = find_owner_totals(&summing.walker, kinds);
    free(kinds);
    summing.modules_end = string_id_count(layer);
    Index *order = SORTED_ORDER(layer->weights, by_metric, NULL);
    for (Index from = 0, to = 0; summing.metric < layer->metrics.count; summing.metric++, from = to) {
        while (to < layer->weights.count && layer->weights.items[order[to]].metric == summing.metric)
            to++;
        summing.weights = sum_by_stack(layer, order + from, to - from);
        sum_modules(&summing);
        sum_functions(&summing);
        HotPath path = find_hot_path(&summing.walker, &summing.weights);
        for (Index i = 0; i < path.count; i++)
            PUSH(summing.hot_paths, (Sum){summing.metric, path.items[i].function, 0, 0, path.items[i].total, i});
        free(path.items);
        free(summing.weights.items);
    }
    free(order);
    walker_free(&summing.walker);
    rows[0] = ROWS(names, name_row);
    rows[1] = ROWS(summing.functions, function_row);
    rows[2] = ROWS(summing.modules, module_row);
    rows[3] = ROWS(summing.hot_paths, hot_call_row);
}
