/* Totals of each op by its input shapes and types, with the arithmetic that those imply. */
#include "derive/calls.h"
#include "derive/op_work.h"
#include "derive/selection.h"
#include "layer/arguments.h"

/* What all calls with one label and one set of arguments share. */
typedef struct {
    Index variant;
    OpWork work;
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
    if (variant >= variants->list.count)
        PUSH(variants->list, (OpVariant){.name = key[0], .input_shapes = key[1], .input_types = key[2]});
    OpWork work = count_work(layer_text(layer, key[0]), (Inputs){layer_text(layer, key[1]), layer_text(layer, key[2]),
                                                                 layer_shared_argument(layer, set, "Input Strides"),
                                                                 layer_shared_argument(layer, set, "Concrete Inputs")});
    variants->list.items[variant].precision = work.precision;
    variants->list.items[variant].obstacle = work.obstacle;
    return (Signature){variant, work};
}

static Signature signature_of(Variants *variants, Index interval) {
    const Span *span = &variants->layer->intervals.items[interval];
    Index key[] = {span->label, span->arguments.set}, index = intern(&variants->signature_keys, KEY(key));
    if (index >= variants->signatures.count)
        PUSH(variants->signatures, sign(variants, span));
    return variants->signatures.items[index];
}

static void add_count(int64_t *total, int64_t count) {
    if (count == NO_NUMBER)
        *total = NO_NUMBER;
    else if (*total != NO_NUMBER)
        add_to(total, count);
}

static bool uses_tf32(const Layer *layer, const Label *label) {
    static const char *const marks[] = {"tf32", "xf32", "tensorop", "1688"};
    bool uses = false;
    for (size_t i = 0; label->role == ROLE_KERNEL && i < COUNT_OF(marks); i++)
        uses |= text_contains_ignoring_case(layer_text(layer, label->name), marks[i]);
    return uses;
}

/* The device's own memory is not what limits such a copy. */
static bool leaves_device(const Layer *layer, const Label *label) {
    Text name = layer_text(layer, label->name);
    return label->role == ROLE_MEMCPY && !text_contains(name, "DtoD") && !text_contains(name, "DeviceToDevice");
}

/* Only a kernel's name tells whether float32 went through tensor cores. */
static void add_launches(Variants *variants) {
    const Layer *layer = variants->layer;
    bool *is_tf32 = test_labels(layer, uses_tf32), *leaves = test_labels(layer, leaves_device);
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->op == NO_INDEX)
            continue;
        Index index = signature_of(variants, launch->op).variant;
        OpVariant *variant = &variants->list.items[index];
        add_to(&variant->gpu_ns, launch->span.duration_ns);
        if (leaves[launch->span.label] && variant->flops == NO_NUMBER)
            variant->precision = NULL;
        else if (is_tf32[launch->span.label] && variant->precision && strcmp(variant->precision, "fp32") == 0)
            variant->precision = "tf32";
    }
    free(is_tf32);
    free(leaves);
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
        bool is_wrapper = signature.work.may_wrap && holds_flops[i];
        add_count(&variant->flops, is_wrapper ? NO_NUMBER : signature.work.flops);
        add_count(&variant->bytes, is_wrapper ? NO_NUMBER : signature.work.bytes);
        if (layer->nesting.items[i].parent_op != NO_INDEX)
            holds_flops[layer->nesting.items[i].parent_op] |= holds_flops[i] || signature.work.flops != NO_NUMBER;
    }
    add_launches(&variants);
    free(holds_flops);
    free(self_ns);
    free(variants.signatures.items);
    interner_free(&variants.signature_keys);
    interner_free(&variants.variant_keys);
    return variants.list;
}
