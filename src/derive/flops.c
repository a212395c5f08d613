#include "derive/flops.h"

#include <math.h>

#include "base/json.h"
#include "layer/arguments.h"

enum { MOST_DIMENSIONS = 8, NONE = -1 };

/* A shape, or a list such as a stride. */
typedef struct {
    int count;
    double items[MOST_DIMENSIONS];
} Numbers;

typedef struct {
    Text shapes, values;
} Inputs;

static Text element(Text array, int position) {
    Text rest = text_from(array, 1), value = NO_TEXT;
    for (int i = 0; i <= position; i++)
        value = json_take_value(&rest);
    return value;
}

/* From [2,3], "[2, 3]" or "2". Anything else gives none. */
static Numbers read_numbers(Text text) {
    Numbers numbers = {0};
    text_take(&text, "\"");
    text_take(&text, "[");
    for (int64_t number; numbers.count < MOST_DIMENSIONS && parse_integer(text_take_digits(&text), &number);) {
        numbers.items[numbers.count++] = (double)number;
        if (!text_take(&text, ","))
            return numbers;
        text = text_trim_start(text);
    }
    return (Numbers){0};
}

static Numbers shape_at(Inputs inputs, int position) {
    return read_numbers(element(inputs.shapes, position));
}

static bool is_true(Inputs inputs, int position) {
    return position != NONE && text_is(element(inputs.values, position), "\"True\"");
}

static double product(const Numbers *numbers, int from, int end) {
    double result = 1;
    for (int i = from; i < end; i++)
        result *= numbers->items[i];
    return result;
}

static double last(const Numbers *numbers) {
    return numbers->items[numbers->count - 1];
}

/* Where an op has its inputs. Each way of counting reads the positions that it needs. */
typedef struct {
    int first; /* The first tensor that matters; the others follow it. */
    int stride, padding, dilation, transposed;
    int sequence_axis; /* Of attention's tensors, from the end. */
    int packing;       /* The offsets of sequences that are packed into one row, or NONE. */
} Layout;

static double matrix_product(Inputs inputs, Layout at) {
    Numbers left = shape_at(inputs, at.first), right = shape_at(inputs, at.first + 1);
    if (!left.count || !right.count || last(&left) != right.items[right.count > 1 ? right.count - 2 : 0])
        return NAN;
    return 2 * product(&left, 0, left.count) * (right.count > 1 ? last(&right) : 1);
}

/* One number stands for every axis. */
static double setting(Inputs inputs, int position, int axis) {
    if (position == NONE)
        return 1;
    Numbers numbers = read_numbers(element(inputs.values, position));
    return numbers.count == 1 ? numbers.items[0] : axis < numbers.count ? numbers.items[axis] : (double)NAN;
}

/* Every weight is applied once at each place of the output, or of the input if it is transposed. */
static double convolution(Inputs inputs, Layout at) {
    Numbers input = shape_at(inputs, at.first), weight = shape_at(inputs, at.first + 1);
    if (weight.count < 3 || input.count != weight.count || !inputs.values.length)
        return NAN;
    double places = input.items[0];
    for (int axis = 0; axis + 2 < input.count; axis++) {
        double reach = setting(inputs, at.dilation, axis) * (weight.items[axis + 2] - 1) + 1;
        double room = input.items[axis + 2] + 2 * setting(inputs, at.padding, axis) - reach;
        places *=
            is_true(inputs, at.transposed) ? input.items[axis + 2] : floor(room / setting(inputs, at.stride, axis)) + 1;
    }
    return 2 * places * product(&weight, 0, weight.count);
}

/* The gradients of the input and of the weights each cost what the forward pass did, if they are asked for. */
static double convolution_backward(Inputs inputs, Layout at) {
    enum { GRADIENT, INPUT, WEIGHT, WANTED = 10 };
    Numbers places = shape_at(inputs, is_true(inputs, at.transposed) ? INPUT : GRADIENT),
            weight = shape_at(inputs, WEIGHT);
    Text wanted = element(inputs.values, WANTED);
    if (weight.count < 3 || places.count != weight.count || !text_take(&wanted, "\"["))
        return NAN;
    int gradients = text_is(text_take_until(&wanted, ','), "True") + text_starts(text_trim_start(wanted), "True");
    return 2.0 * gradients * product(&places, 0, places.count) * product(&weight, 1, weight.count);
}

/* Every query meets every key, even where a causal mask lets the kernel skip half of them. */
static double attend(Inputs inputs, Layout at, int products_with_keys, int products_with_values) {
    Numbers query = shape_at(inputs, at.first), key = shape_at(inputs, at.first + 1),
            value = shape_at(inputs, at.first + 2);
    if (query.count <= at.sequence_axis || key.count != query.count || value.count != query.count)
        return NAN;
    /* The sequences' lengths decide the count, and a trace has only how many there are. */
    Numbers offsets = at.packing == NONE ? (Numbers){0} : shape_at(inputs, at.packing);
    if (offsets.count == 1 && offsets.items[0] > 2)
        return NAN;
    double pairs = product(&query, 0, query.count - 1) * key.items[key.count - at.sequence_axis];
    return 2 * pairs * (products_with_keys * last(&query) + products_with_values * last(&value));
}

static double attention(Inputs inputs, Layout at) {
    return attend(inputs, at, 1, 1);
}

static double attention_backward(Inputs inputs, Layout at) {
    return attend(inputs, at, 3, 2);
}

static const struct {
    const char *names; /* Each after "aten::". */
    double (*count)(Inputs inputs, Layout at);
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
    {"scaled_dot_product_attention _scaled_dot_product_flash_attention _scaled_dot_product_efficient_attention"
     " _scaled_dot_product_cudnn_attention _scaled_dot_product_flash_attention_for_cpu",
     attention,
     {.sequence_axis = 2, .packing = NONE}},
    {"_cudnn_attention_forward", attention, {.sequence_axis = 2, .packing = 4}},
    {"_flash_attention_forward", attention, {.sequence_axis = 3, .packing = 3}},
    {"_efficient_attention_forward", attention, {.sequence_axis = 3, .packing = 4}},
    {"_scaled_dot_product_efficient_attention_backward _scaled_dot_product_flash_attention_for_cpu_backward",
     attention_backward,
     {.first = 1, .sequence_axis = 2, .packing = NONE}},
    {"_scaled_dot_product_flash_attention_backward",
     attention_backward,
     {.first = 1, .sequence_axis = 2, .packing = 6}},
    {"_scaled_dot_product_cudnn_attention_backward _cudnn_attention_backward",
     attention_backward,
     {.first = 1, .sequence_axis = 2, .packing = 9}},
    {"_flash_attention_backward _efficient_attention_backward",
     attention_backward,
     {.first = 1, .sequence_axis = 3, .packing = 6}},
};

static bool lists(const char *names, Text name) {
    for (Text rest = text_of(names); rest.length;)
        if (text_equals(text_take_word(&rest), name))
            return true;
    return false;
}

Flops count_flops(Text op_name, Text shapes, Text values) {
    bool is_aten = text_take(&op_name, "aten::");
    for (size_t i = 0; is_aten && shapes.length && i < COUNT_OF(ops); i++) {
        if (!lists(ops[i].names, op_name))
            continue;
        double count = ops[i].count((Inputs){shapes, values}, ops[i].layout);
        return (Flops){count >= 0 && count < 0x1p63 ? (int64_t)count : NO_NUMBER, ops[i].count != matrix_product};
    }
    return (Flops){NO_NUMBER, false};
}
