/* How many floating-point operations one call of an op does, from its name and inputs. A multiply-add is two. */
#ifndef TSDB_DERIVE_FLOPS_H
#define TSDB_DERIVE_FLOPS_H

#include "base/number.h"

typedef struct {
    int64_t count; /* NO_NUMBER when unknown. */
    bool may_wrap; /* The op may hand its work to another, which then counts in its place. */
} Flops;

/* `shapes` and `values` are PyTorch's "Input Dims" and "Concrete Inputs", as compact JSON. Either may be NO_TEXT. */
Flops count_flops(Text op_name, Text shapes, Text values);

#endif
