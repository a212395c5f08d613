/* The least that one call of an op must do, from its name and inputs. A multiply-add is two operations. */
#ifndef TSDB_DERIVE_OP_WORK_H
#define TSDB_DERIVE_OP_WORK_H

#include "derive/tensors.h"

typedef struct {
    int64_t flops, bytes;  /* NO_NUMBER when unknown. */
    const char *precision; /* Of its arithmetic; "none" if that is too little to count; NULL when unknown. */
    const char *obstacle;  /* "unaligned" sizes or "strided" inputs, which slow kernels down; or NULL. */
    bool may_wrap;         /* The op may hand its work to another, which then counts in its place. */
} OpWork;

OpWork count_work(Text op_name, Inputs inputs);

/* traffic.c: the bytes of an op that memory alone limits, with each input read once and the output written once; or
 * NAN. */
double count_traffic(Text op_name, Inputs inputs);

#endif
