/* Totals of each op by its input shapes and types, with the arithmetic that those imply. */
#include "derive/calls.h"
#include "derive/flops.h"
#include "derive/selection.h"
#include "layer/arguments.h"

/* What all calls with one label and one set of arguments share. */
typedef struct {
    Index variant;
    Flops flops;
} Signature;

typedef struct {
    const Layer *layer;
    OpVariants list;
    Interner signature_keys, variant_keys;
    VECTOR(Signature) signatures;
} Variants;

static Signature sign(Variants *variants, const Span *span) {
    const Layer *layer = variants->layer;
    Index set = span->arguments.set;
    ArgumentSet inputs = set == NO_INDEX ? (ArgumentSet){0} : layer->argument_sets.items[set];
    StringId key[] = {span_name(layer, span), inputs.input_shapes, inputs.input_types};
    Index variant = intern(&variants->variant_keys, KEY(key));
    if (variant == variants->list.count)
        PUSH(variants->list, (OpVariant){.name = key[0], .input_shapes = key[1], .input_types = key[2]});
    return (Signature){variant, count_flops(layer_text(layer, key[0]), layer_text(layer, key[1]),
                                            layer_shared_argument(layer, set, "Concrete Inputs"))};
}

static Signature signature_of(Variants *variants, Index interval) {
    const Span *span = &variants->layer->intervals.items[interval];
    Index key[] = {span->label, span->arguments.set}, index = intern(&variants->signature_keys, KEY(key));
    if (index >= variants->signatures.count)
        PUSH(variants->signatures, sign(variants, span));
    return variants->signatures.items[index];
}

OpVariants find_op_variants(const Layer *layer) {
    if (!has_label(layer, is_op_label))
        return (OpVariants){0};
    Variants variants = {.layer = layer};
    int64_t *self_ns = find_self_cpu_times(layer);
    bool *holds_flops = allocate(layer->intervals.count, sizeof *holds_flops);
    for (Index i = layer->intervals.count; i-- > 0;) { /* Children first. */
        if (!role_is_op(span_role(layer, &layer->intervals.items[i])))
            continue;
        Signature signature = signature_of(&variants, i);
        OpVariant *variant = &variants.list.items[signature.variant];
        variant->calls++;
        add_to(&variant->self_cpu_ns, self_ns[i]);
        if (signature.flops.count == NO_NUMBER || (signature.flops.may_wrap && holds_flops[i]))
            variant->flops = NO_NUMBER;
        else if (variant->flops != NO_NUMBER)
            add_to(&variant->flops, signature.flops.count);
        if (layer->nesting.items[i].parent_op != NO_INDEX)
            holds_flops[layer->nesting.items[i].parent_op] |= holds_flops[i] || signature.flops.count != NO_NUMBER;
    }
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        Index variant = launch->op == NO_INDEX ? NO_INDEX : signature_of(&variants, launch->op).variant;
        if (variant != NO_INDEX)
            add_to(&variants.list.items[variant].gpu_ns, launch->span.duration_ns);
    }
    free(holds_flops);
    free(self_ns);
    free(variants.signatures.items);
    interner_free(&variants.signature_keys);
    interner_free(&variants.variant_keys);
    return variants.list;
}
