/* Launches summed by their names, and by the ops that made them. */
#include "derive/derivations.h"
#include "derive/lengths.h"
#include "derive/median.h"

typedef struct {
    StringId name;
    Role kind;
    Lengths launches, sized;
    int64_t bytes;
    double median_ns;
} KernelTotal;

typedef struct {
    Method method;
    StringId op_name, input_shapes, forward_op_name;
} AttributionKey;

typedef struct {
    AttributionKey key;
    Lengths launches, delays;
} AttributionTotal;

typedef VECTOR(KernelTotal) KernelTotals;

/* Lays each kernel's lengths side by side. */
static void find_medians(const Layer *layer, KernelTotals kernels, const Index *total_of_label) {
    Index *next = allocate(kernels.count + 1, sizeof *next);
    int64_t *lengths = allocate(layer->launches.count, sizeof *lengths);
    for (Index i = 0; i < kernels.count; i++)
        next[i + 1] = next[i] + (Index)kernels.items[i].launches.count;
    for (Index i = 0; i < layer->launches.count; i++)
        lengths[next[total_of_label[layer->launches.items[i].span.label]]++] =
            layer->launches.items[i].span.duration_ns;
    for (Index i = 0; i < kernels.count; i++) {
        KernelTotal *total = &kernels.items[i];
        Middle middle = find_middle(lengths + next[i] - total->launches.count, total->launches.count);
        total->median_ns = ((double)middle.lower + (double)middle.upper) / 2;
    }
    free(lengths);
    free(next);
}

static void kernel_row(RowSource *w, Index i, Row *row) {
    const KernelTotal *total = row_item(w, i);
    put(row, "kind", cell_string(launch_kind_name(total->kind)));
    put(row, "launches", cell_integer(total->launches.count));
    put(row, "total_ns", total_cell(total->launches));
    put(row, "median_ns", cell_real(total->median_ns));
    put(row, "max_ns", cell_integer(total->launches.max_ns));
    put(row, "sized_launches", cell_integer(total->sized.count));
    put(row, "sized_ns", cell_integer(total->sized.total_ns));
    put(row, "bytes", cell_integer(total->bytes));
    put(row, "kernel_name", string_cell(w, total->name));
}

static Rows sum_kernels(const Layer *layer) {
    KernelTotals kernels = {0};
    Index *total_of_label = allocate_indexes(layer->labels.count);
    Interner keys = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        const Label *label = &layer->labels.items[launch->span.label];
        Index *index = &total_of_label[launch->span.label];
        Role kind = label->role == ROLE_COLLECTIVE ? ROLE_KERNEL : label->role;
        Index key[] = {label->name, kind};
        if (*index == NO_INDEX)
            *index = intern(&keys, KEY(key));
        if (*index >= kernels.count)
            PUSH(kernels, (KernelTotal){.name = label->name, .kind = kind});
        KernelTotal *total = &kernels.items[*index];
        int64_t bytes = launch_shape(layer, launch).bytes;
        count_length(&total->launches, launch->span.duration_ns);
        if (bytes == NO_NUMBER)
            continue;
        count_length(&total->sized, launch->span.duration_ns);
        add_to(&total->bytes, bytes);
    }
    find_medians(layer, kernels, total_of_label);
    interner_free(&keys);
    free(total_of_label);
    return ROWS(kernels, kernel_row);
}

static void attribution_row(RowSource *w, Index i, Row *row) {
    const AttributionTotal *total = row_item(w, i);
    put(row, "method", cell_string(method_names[total->key.method]));
    put(row, "op_name", string_cell(w, total->key.op_name));
    put(row, "input_shapes", string_cell(w, total->key.input_shapes));
    put(row, "forward_op_name", string_cell(w, total->key.forward_op_name));
    put(row, "launches", cell_integer(total->launches.count));
    put(row, "total_ns", cell_integer(total->launches.total_ns));
    put(row, "delays", cell_integer(total->delays.count));
    put(row, "total_delay_ns", cell_integer(total->delays.total_ns));
    put(row, "max_delay_ns", cell_integer(total->delays.count ? total->delays.max_ns : NO_NUMBER));
}

static Rows sum_attributions(const Layer *layer) {
    VECTOR(AttributionTotal) attributions = {0};
    Interner keys = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        Index set = launch->op == NO_INDEX ? NO_INDEX : layer->intervals.items[launch->op].arguments.set;
        AttributionKey key = {launch->method, interval_name(layer, launch->op),
                              set == NO_INDEX ? 0 : layer->argument_sets.items[set].input_shapes,
                              interval_name(layer, launch->forward_op)};
        Index index = intern(&keys, KEY(key));
        if (index >= attributions.count)
            PUSH(attributions, (AttributionTotal){.key = key});
        AttributionTotal *total = &attributions.items[index];
        count_length(&total->launches, launch->span.duration_ns);
        if (launch->call == NO_INDEX || launch->span.start_ns == NO_NUMBER)
            continue;
        int64_t returned_ns = span_end(&layer->intervals.items[launch->call]);
        count_length(&total->delays, time_between(returned_ns, larger(returned_ns, launch->span.start_ns)));
    }
    interner_free(&keys);
    return ROWS(attributions, attribution_row);
}

void derive_launch_totals(Layer *layer, Rows *rows) {
    rows[0] = sum_kernels(layer);
    rows[1] = sum_attributions(layer);
}
