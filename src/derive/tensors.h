/* An op's inputs, as PyTorch records them. */
#ifndef TSDB_DERIVE_TENSORS_H
#define TSDB_DERIVE_TENSORS_H

#include "base/number.h"

enum { MOST_DIMENSIONS = 8, NONE = -1 };

/* "Input Dims", "Input type", "Input Strides" and "Concrete Inputs", as compact JSON. Any may be NO_TEXT. */
typedef struct {
    Text shapes, types, strides, values;
} Inputs;

/* A shape, or a list such as a stride. */
typedef struct {
    int count;
    double items[MOST_DIMENSIONS];
} Numbers;

/* Of a JSON array; empty past its end. */
Text element(Text array, int position);

/* From [2,3], "[2, 3]" or "2". Anything else gives none. */
Numbers read_numbers(Text text);

static inline Numbers shape_at(Inputs inputs, int position) {
    return read_numbers(element(inputs.shapes, position));
}

/* False for NONE. */
bool is_true(Inputs inputs, int position);

double product(const Numbers *numbers, int from, int end);

/* The bytes of one element; NAN for what is no tensor. */
double element_size(Inputs inputs, int position);

/* The arithmetic that its type takes, as device_peaks names it; or NULL. */
const char *precision_of(Inputs inputs, int position);

/* What reading it once takes, which an axis that only repeats adds nothing to. NAN for what is no tensor. */
double tensor_bytes(Inputs inputs, int position);

/* Whether its elements lie other than side by side, in some order of its axes. */
bool is_strided(Inputs inputs, int position);

/* Whether the word is among those of `words`, which spaces separate. */
bool lists(const char *words, Text word);

#endif
