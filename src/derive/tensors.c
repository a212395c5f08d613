#include "derive/tensors.h"

#include <math.h>

#include "base/json.h"

Text element(Text array, int position) {
    Text rest = text_from(array, 1), value = NO_TEXT;
    for (int i = 0; i <= position; i++)
        value = json_take_value(&rest);
    return value;
}

Numbers read_numbers(Text text) {
    Numbers numbers = {0};
    text_take(&text, "\"");
    text_take(&text, "[");
    for (int64_t number; numbers.count < MOST_DIMENSIONS;) {
        bool is_negative = text_take(&text, "-");
        if (!parse_integer(text_take_digits(&text), &number))
            break;
        numbers.items[numbers.count++] = (double)(is_negative ? -number : number);
        if (!text_take(&text, ","))
            return numbers;
        text = text_trim_start(text);
    }
    return (Numbers){0};
}

bool is_true(Inputs inputs, int position) {
    Text value = position == NONE ? NO_TEXT : element(inputs.values, position);
    return text_is(value, "\"True\"") || text_is(value, "\"1\"") || text_is(value, "\"2\"");
}

double product(const Numbers *numbers, int from, int end) {
    double result = 1;
    for (int i = from; i < end; i++)
        result *= numbers->items[i];
    return result;
}

/* By how the quoted name starts. */
static const struct {
    const char *name, *precision;
    double size;
} types[] = {{"\"float\"", "fp32", 4},
             {"\"c10::BFloat16", "bf16", 2},
             {"\"c10::Half", "fp16", 2},
             {"\"double", "fp64", 8},
             {"\"c10::Float8", "fp8", 1},
             {"\"signed char", "int8", 1},
             {"\"unsigned char", "int8", 1},
             {"\"bool", NULL, 1},
             {"\"long", NULL, 8},
             {"\"__int64", NULL, 8},
             {"\"int\"", NULL, 4},
             {"\"short", NULL, 2},
             {"\"c10::complex<float>", NULL, 8},
             {"\"c10::complex<double>", NULL, 16},
             {"", NULL, NAN}};

static size_t type_at(Inputs inputs, int position) {
    Text name = element(inputs.types, position);
    size_t type = 0;
    while (type + 1 < COUNT_OF(types) && !text_starts(name, types[type].name))
        type++;
    return type;
}

double element_size(Inputs inputs, int position) {
    return types[type_at(inputs, position)].size;
}

const char *precision_of(Inputs inputs, int position) {
    return types[type_at(inputs, position)].precision;
}

double tensor_bytes(Inputs inputs, int position) {
    Numbers shape = shape_at(inputs, position), strides = read_numbers(element(inputs.strides, position));
    double bytes = element_size(inputs, position);
    for (int axis = 0; axis < shape.count; axis++)
        bytes *=
            strides.count == shape.count && strides.items[axis] == 0 ? fmin(1, shape.items[axis]) : shape.items[axis];
    return bytes;
}

bool is_strided(Inputs inputs, int position) {
    Numbers shape = shape_at(inputs, position), strides = read_numbers(element(inputs.strides, position));
    double reach = 1;
    for (int axis = 0; strides.count == shape.count && axis < shape.count; axis++)
        reach += (shape.items[axis] - 1) * strides.items[axis];
    return reach > product(&shape, 0, shape.count);
}

bool lists(const char *words, Text word) {
    const char *end = words + strlen(words);
    for (const char *at = words; word.length && (size_t)(end - at) >= word.length; at++) {
        if (!(at = memchr(at, word.bytes[0], (size_t)(end - at) - word.length + 1)))
            break;
        if ((at == words || at[-1] == ' ') && (!at[word.length] || at[word.length] == ' ') &&
            same_bytes(at, word.bytes, word.length))
            return true;
    }
    return false;
}
