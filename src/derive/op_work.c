#include "derive/op_work.h"

#include <math.h>

typedef struct {
    double flops, bytes;
} Count;

#define UNKNOWN ((Count){NAN, NAN})

static double last(const Numbers *numbers) {
    return numbers->items[numbers->count - 1];
}

/* Where an op has its inputs. Each way of counting reads the positions that it needs. */
typedef struct {
    int first; /* The first tensor that matters; the others follow it. */
    int stride, padding, dilation, transposed;
    int sequence_axis; /* Of attention's tensors, from the end. */
    int packing;       /* The offsets of sequences that are packed into one row, or NONE. */
    int causal;
} Layout;

static double bytes_of(Inputs inputs, int from, int end) {
    double bytes = 0;
    for (int i = from; i < end; i++)
        bytes += tensor_bytes(inputs, i);
    return bytes;
}

/* Narrow factors give a wider product. */
static Count matrix_product(Inputs inputs, Layout at) {
    Numbers left = shape_at(inputs, at.first), right = shape_at(inputs, at.first + 1);
    if (!left.count || !right.count || last(&left) != right.items[right.count > 1 ? right.count - 2 : 0])
        return UNKNOWN;
    double results = product(&left, 0, left.count - 1) * (right.count > 1 ? last(&right) : 1);
    return (Count){2 * results * last(&left),
                   bytes_of(inputs, 0, at.first + 2) + results * fmax(2, element_size(inputs, at.first))};
}

/* One number stands for every axis. */
static double setting(Inputs inputs, int position, int axis) {
    if (position == NONE)
        return 1;
    Numbers numbers = read_numbers(element(inputs.values, position));
    return numbers.count == 1 ? numbers.items[0] : axis < numbers.count ? numbers.items[axis] : (double)NAN;
}

/* Every weight is applied once at each place of the output, or of the input if it is transposed. */
static Count convolution(Inputs inputs, Layout at) {
    Numbers input = shape_at(inputs, at.first), weight = shape_at(inputs, at.first + 1);
    if (weight.count < 3 || input.count != weight.count || !inputs.values.length)
        return UNKNOWN;
    bool is_transposed = is_true(inputs, at.transposed);
    double places = input.items[0], results = weight.items[is_transposed];
    for (int axis = 0; axis + 2 < input.count; axis++) {
        double reach = setting(inputs, at.dilation, axis) * (weight.items[axis + 2] - 1) + 1;
        double room = input.items[axis + 2] + 2 * setting(inputs, at.padding, axis) - reach;
        places *= is_transposed ? input.items[axis + 2] : floor(room / setting(inputs, at.stride, axis)) + 1;
        results *= is_transposed ? setting(inputs, at.stride, axis) : 1;
    }
    return (Count){2 * places * product(&weight, 0, weight.count),
                   bytes_of(inputs, at.first, at.first + 2) + places * results * element_size(inputs, at.first)};
}

/* The gradients of the input and of the weights each cost what the forward pass did, if they are asked for. Each reads
 * the one and writes the like of the other. */
static Count convolution_backward(Inputs inputs, Layout at) {
    enum { GRADIENT, INPUT, WEIGHT, WANTED = 10 };
    Numbers places = shape_at(inputs, is_true(inputs, at.transposed) ? INPUT : GRADIENT),
            weight = shape_at(inputs, WEIGHT);
    Text wanted = element(inputs.values, WANTED);
    if (weight.count < 3 || places.count != weight.count || !text_take(&wanted, "\"["))
        return UNKNOWN;
    int gradients = text_is(text_take_until(&wanted, ','), "True");
    gradients += text_starts(text_trim_start(wanted), "True");
    return (Count){2.0 * gradients * product(&places, 0, places.count) * product(&weight, 1, weight.count),
                   tensor_bytes(inputs, GRADIENT) + gradients * bytes_of(inputs, INPUT, WEIGHT + 1)};
}

/* A causal mask hides a triangle of the pairs of queries and keys: half, where there are as many of each. */
static Count attend(Inputs inputs, Layout at, int products_with_keys, int products_with_values) {
    Numbers query = shape_at(inputs, at.first), key = shape_at(inputs, at.first + 1),
            value = shape_at(inputs, at.first + 2);
    if (query.count <= at.sequence_axis || key.count != query.count || value.count != query.count)
        return UNKNOWN;
    /* The sequences' lengths decide the count, and a trace has only how many there are. */
    Numbers offsets = at.packing == NONE ? (Numbers){0} : shape_at(inputs, at.packing);
    if (offsets.count == 1 && offsets.items[0] > 2)
        return UNKNOWN;
    double queries = query.items[query.count - at.sequence_axis], keys = key.items[key.count - at.sequence_axis];
    double rows = product(&query, 0, query.count - 1);
    double pairs = rows * keys * (is_true(inputs, at.causal) ? 1 - fmin(queries, keys) / fmax(queries, keys) / 2 : 1);
    double bytes = bytes_of(inputs, at.first, at.first + 3) + rows * last(&value) * element_size(inputs, at.first);
    return (Count){2 * pairs * (products_with_keys * last(&query) + products_with_values * last(&value)),
                   bytes * products_with_values};
}

static Count attention(Inputs inputs, Layout at) {
    return attend(inputs, at, 1, 1);
}

static Count attention_backward(Inputs inputs, Layout at) {
    return attend(inputs, at, 3, 2);
}

static const struct {
    const char *names; /* Each after "aten::". */
    Count (*count)(Inputs inputs, Layout at);
    Layout layout;
} ops[] = {
    {"mm bmm mv dot _scaled_mm _int_mm", matrix_product, {.first = 0}},
    {"addmm baddbmm addbmm addmv addmm_ baddbmm_ addbmm_ addmv_ _addmm_activation", matrix_product, {.first = 1}},
    {"convolution _convolution", convolution, {.stride = 3, .padding = 4, .dilation = 5, .transposed = 6}},
    {"conv1d conv2d conv3d", convolution, {.stride = 3, .padding = 4, .dilation = 5, .transposed = NONE}},
    {"cudnn_convolution", convolution, {.padding = 2, .stride = 3, .dilation = 4, .transposed = NONE}},
    {"miopen_convolution miopen_depthwise_convolution mkldnn_convolution",
     convolution,
     {.padding = 3, .stride = 4, .dilation = 5, .transposed = NONE}},
    {"thnn_conv2d _slow_conv2d_forward slow_conv3d_forward",
     convolution,
     {.stride = 4, .padding = 5, .dilation = NONE, .transposed = NONE}},
    {"_conv_depthwise2d slow_conv_dilated2d",
     convolution,
     {.stride = 4, .padding = 5, .dilation = 6, .transposed = NONE}},
    {"convolution_backward", convolution_backward, {.transposed = 7}},

    {"scaled_dot_product_attention", attention, {.sequence_axis = 2, .packing = NONE, .causal = 5}},
    {"_scaled_dot_product_flash_attention _scaled_dot_product_flash_attention_for_cpu",
     attention,
     {.sequence_axis = 2, .packing = NONE, .causal = 4}},
    {"_scaled_dot_product_efficient_attention _scaled_dot_product_cudnn_attention",
     attention,
     {.sequence_axis = 2, .packing = NONE, .causal = 6}},
    {"_cudnn_attention_forward", attention, {.sequence_axis = 2, .packing = 4, .causal = 10}},
    {"_flash_attention_forward", attention, {.sequence_axis = 3, .packing = 3, .causal = 8}},
    {"_efficient_attention_forward", attention, {.sequence_axis = 3, .packing = 4, .causal = 9}},
    {"_scaled_dot_product_efficient_attention_backward",
     attention_backward,
     {.first = 1, .sequence_axis = 2, .packing = NONE, .causal = 11}},
    {"_scaled_dot_product_flash_attention_for_cpu_backward",
     attention_backward,
     {.first = 1, .sequence_axis = 2, .packing = NONE, .causal = 7}},
    {"_scaled_dot_product_flash_attention_backward",
     attention_backward,
     {.first = 1, .sequence_axis = 2, .packing = 6, .causal = 11}},
    {"_scaled_dot_product_cudnn_attention_backward _cudnn_attention_backward",
     attention_backward,
     {.first = 1, .sequence_axis = 2, .packing = 9, .causal = 14}},
    {"_flash_attention_backward", attention_backward, {.first = 1, .sequence_axis = 3, .packing = 6, .causal = 11}},
    {"_efficient_attention_backward", attention_backward, {.first = 1, .sequence_axis = 3, .packing = 6, .causal = 14}},
};

static int64_t whole_count(double count) {
    return count >= 0 && count < 0x1p63 ? (int64_t)count : NO_NUMBER;
}

/* Tensor cores load rows in pieces of 16 bytes. */
static bool is_unaligned(Inputs inputs, int first) {
    Numbers right = shape_at(inputs, first + 1);
    for (int axis = right.count - 2; axis >= 0 && axis < right.count; axis++)
        if (right.items[axis] > 16 && fmod(right.items[axis] * element_size(inputs, first), 16) > 0)
            return true;
    return false;
}

OpWork count_work(Text op_name, Inputs inputs) {
    Text name = op_name;
    bool is_aten = text_take(&name, "aten::");
    for (size_t i = 0; is_aten && inputs.shapes.length && i < COUNT_OF(ops); i++) {
        if (!lists(ops[i].names, name))
            continue;
        Count count = ops[i].count(inputs, ops[i].layout);
        bool is_product = ops[i].count == matrix_product;
        return (OpWork){whole_count(count.flops), whole_count(count.bytes), precision_of(inputs, ops[i].layout.first),
                        is_product && is_unaligned(inputs, ops[i].layout.first) ? "unaligned" : NULL, !is_product};
    }
    int64_t bytes = inputs.shapes.length ? whole_count(count_traffic(op_name, inputs)) : NO_NUMBER;
    if (bytes == NO_NUMBER)
        return (OpWork){NO_NUMBER, NO_NUMBER, NULL, NULL, false};
    return (OpWork){NO_NUMBER, bytes, "none", is_strided(inputs, 0) || is_strided(inputs, 1) ? "strided" : NULL, false};
}
