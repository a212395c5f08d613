/* What --fail-above has to say of a comparison. */
#ifndef TSDB_OUTPUT_GATE_WORDS_H
#define TSDB_OUTPUT_GATE_WORDS_H

#include "analysis/comparing/compare.h"
#include "output/print.h"

/* Adds nothing if there is no gate. */
void add_gate(Buffer *out, Style style, const Comparison *comparison);

#endif
