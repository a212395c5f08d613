/* Launches summed by their names, and by the ops that made them. */
#include "derive/derive.h"
#include "derive/median.h"

/* Lays each kernel's lengths side by side. */
static void find_medians(Layer *layer, const Index *total_of_label) {
    Index *next = allocate(layer->kernel_totals.count + 1, sizeof *next);
    int64_t *lengths = allocate(layer->launches.count, sizeof *lengths);
    for (Index i = 0; i < layer->kernel_totals.count; i++)
        next[i + 1] = next[i] + (Index)layer->kernel_totals.items[i].launches.count;
    for (Index i = 0; i < layer->launches.count; i++)
        lengths[next[total_of_label[layer->launches.items[i].span.label]]++] =
            layer->launches.items[i].span.duration_ns;
    for (Index i = 0; i < layer->kernel_totals.count; i++) {
        KernelTotal *total = &layer->kernel_totals.items[i];
        Middle middle = find_middle(lengths + next[i] - total->launches.count, total->launches.count);
        total->median_ns = ((double)middle.lower + (double)middle.upper) / 2;
    }
    free(lengths);
    free(next);
}

static void sum_kernels(Layer *layer) {
    Index *total_of_label = allocate_indexes(layer->labels.count);
    Interner keys = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        const Label *label = &layer->labels.items[launch->span.label];
        Index *index = &total_of_label[launch->span.label];
        Role kind = label->role == ROLE_COLLECTIVE ? ROLE_KERNEL : label->role;
        Index key[] = {label->name, kind};
        if (*index == NO_INDEX && (*index = intern(&keys, KEY(key))) == layer->kernel_totals.count)
            PUSH(layer->kernel_totals, (KernelTotal){.name = label->name, .kind = kind});
        KernelTotal *total = &layer->kernel_totals.items[*index];
        int64_t bytes = launch_shape(layer, launch).bytes;
        count_length(&total->launches, launch->span.duration_ns);
        if (bytes == NO_NUMBER)
            continue;
        count_length(&total->sized, launch->span.duration_ns);
        add_to(&total->bytes, bytes);
    }
    find_medians(layer, total_of_label);
    interner_free(&keys);
    free(total_of_label);
}

static void sum_attributions(Layer *layer) {
    Interner keys = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        Index set = launch->op == NO_INDEX ? NO_INDEX : layer->intervals.items[launch->op].arguments.set;
        AttributionKey key = {launch->method, interval_name(layer, launch->op),
                              set == NO_INDEX ? 0 : layer->argument_sets.items[set].input_shapes,
                              interval_name(layer, launch->forward_op)};
        Index index = intern(&keys, KEY(key));
        if (index == layer->attribution_totals.count)
            PUSH(layer->attribution_totals, (AttributionTotal){.key = key});
        AttributionTotal *total = &layer->attribution_totals.items[index];
        count_length(&total->launches, launch->span.duration_ns);
        if (launch->call == NO_INDEX || launch->span.start_ns == NO_NUMBER)
            continue;
        int64_t returned_ns = span_end(&layer->intervals.items[launch->call]);
        count_length(&total->delays, time_between(returned_ns, larger(returned_ns, launch->span.start_ns)));
    }
    interner_free(&keys);
}

void derive_launch_totals(Layer *layer) {
    sum_kernels(layer);
    sum_attributions(layer);
}
