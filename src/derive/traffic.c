/* The bytes of elementwise ops, reductions, normalisations and Triton's kernels. */
#include <math.h>

#include "derive/op_work.h"

enum { MOST_INPUTS = 64 };

static double all_inputs(Inputs inputs) {
    double bytes = 0;
    for (int i = 0; i < MOST_INPUTS && element(inputs.types, i).length; i++)
        bytes += isnan(tensor_bytes(inputs, i)) ? 0 : tensor_bytes(inputs, i);
    return bytes > 0 ? bytes : (double)NAN;
}

static double like_first(Inputs inputs) {
    Numbers shape = shape_at(inputs, 0);
    return product(&shape, 0, shape.count) * element_size(inputs, 0);
}

/* The inputs' shapes are broadcast. The widest type wins, but a tensor with no axes has no say. */
static double result_bytes(Inputs inputs, bool is_truth) {
    double sizes[MOST_DIMENSIONS] = {0}, width = 0, elements = 1;
    for (int i = 0; i < MOST_INPUTS && element(inputs.types, i).length; i++) {
        Numbers shape = isnan(element_size(inputs, i)) ? (Numbers){0} : shape_at(inputs, i);
        for (int axis = 0; axis < shape.count; axis++)
            sizes[axis] = fmax(sizes[axis], shape.items[shape.count - 1 - axis]);
        width = shape.count ? fmax(width, element_size(inputs, i)) : width;
    }
    for (int axis = 0; axis < MOST_DIMENSIONS; axis++)
        elements *= fmax(1, sizes[axis]);
    return elements * (is_truth ? 1 : width > 0 ? width : element_size(inputs, 0));
}

static double elementwise(Inputs inputs) {
    return all_inputs(inputs) + result_bytes(inputs, false);
}

static double comparison(Inputs inputs) {
    return all_inputs(inputs) + result_bytes(inputs, true);
}

static double keeping_shape(Inputs inputs) {
    return all_inputs(inputs) + like_first(inputs);
}

/* With no axes named, the result is one number. */
static double reduction(Inputs inputs) {
    Numbers shape = shape_at(inputs, 0), axes = read_numbers(element(inputs.values, 1));
    for (int i = 0; i < axes.count; i++) {
        double axis = axes.items[i] < 0 ? axes.items[i] + shape.count : axes.items[i];
        if (axis >= 0 && axis < shape.count)
            shape.items[(int)axis] = 1;
    }
    return tensor_bytes(inputs, 0) + element_size(inputs, 0) * (axes.count ? product(&shape, 0, shape.count) : 1);
}

/* Its first input is only written. */
static double copy(Inputs inputs) {
    return like_first(inputs) + tensor_bytes(inputs, 1);
}

static const struct {
    const char *names; /* Each after "aten::", and before any "_" that makes it work in place. */
    double (*count)(Inputs inputs);
} ops[] = {
    {"add sub rsub mul div neg abs pow sqrt rsqrt reciprocal exp expm1 log log2 log1p sin cos tanh erf sigmoid silu gelu relu"
     " leaky_relu elu mish softplus hardtanh hardswish hardsigmoid threshold clamp clamp_min clamp_max maximum minimum where"
     " masked_fill addcmul addcdiv lerp floor ceil round sign remainder nan_to_num bitwise_and bitwise_or bitwise_not"
     " threshold_backward sigmoid_backward tanh_backward silu_backward gelu_backward leaky_relu_backward elu_backward"
     " hardtanh_backward hardswish_backward native_dropout native_dropout_backward",
     elementwise},
    {"eq ne lt le gt ge isnan logical_and logical_or logical_not", comparison},
    {"sum mean prod amax amin argmax argmin any all var std", reduction},
    {"_softmax _log_softmax _softmax_backward_data _log_softmax_backward_data cumsum native_layer_norm native_layer_norm_backward"
     " native_group_norm native_group_norm_backward _fused_rms_norm _fused_rms_norm_backward native_batch_norm"
     " native_batch_norm_backward cudnn_batch_norm cudnn_batch_norm_backward miopen_batch_norm miopen_batch_norm_backward",
     keeping_shape},
    {"copy", copy},
    {"fill", like_first},
};

double count_traffic(Text op_name, Inputs inputs) {
    /* Their outputs are among their arguments. Templates are left out, since they multiply matrices. */
    if (text_starts(op_name, "triton_poi_") || text_starts(op_name, "triton_red_") ||
        text_starts(op_name, "triton_per_"))
        return all_inputs(inputs);
    bool is_aten = text_take(&op_name, "aten::"), is_in_place = text_ends(op_name, "_");
    for (size_t i = 0; is_aten && i < COUNT_OF(ops); i++)
        if (lists(ops[i].names, text_before(op_name, op_name.length - is_in_place)))
            return is_in_place && (ops[i].count == elementwise || ops[i].count == comparison) ? keeping_shape(inputs)
                                                                                              : ops[i].count(inputs);
    return NAN;
}
