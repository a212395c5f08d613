/* What the name of an annotation says about steps. */
#ifndef TSDB_DERIVE_STEP_NAMES_H
#define TSDB_DERIVE_STEP_NAMES_H

#include "base/buffer.h"
#include "base/number.h"

typedef struct {
    const char *phase; /* prefill, decode or mixed; or NULL. */
    int64_t batch;     /* How many requests; or NO_NUMBER. */
} Serving;

/* Whether it is how vLLM or SGLang names a step, and if so what that was. */
bool read_serving_step(Text name, Serving *serving);

/* "iter 12" and "iter 13" are both "iter". A server's steps also get their phase. */
void add_step_name(Buffer *out, Text name);

/* Without a number at its end, and what sets that off. A name that is only a number stays. */
Text without_final_number(Text name);

bool says_warm_up(Text name);

#endif
