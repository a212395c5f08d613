/* The steps from measurements to a verdict, in their order. Until the last, a change's place is its key. */
#ifndef TSDB_ANALYSIS_COMPARING_JUDGING_H
#define TSDB_ANALYSIS_COMPARING_JUDGING_H

#include "analysis/comparing/measuring.h"

/* causes.c: gives each change its structure, its cause and its caller. */
void find_causes(Comparison *comparison, const Measurements *measurements);

/* replacing.c: merges the kernels that an op lost and gained into one change. The rest are then present nowhere. */
void pair_replaced_kernels(Comparison *comparison, Measurements *measurements);

/* verdicts.c: tests each change, corrects for their number, and says which matter. */
void give_verdicts(Comparison *comparison, const Measurements *measurements);

/* blame.c */
void assign_blame(Comparison *comparison);

/* gate.c: says which changes fail; and then, once they are in their final order, what the gate makes of it. */
void mark_failures(Comparison *comparison);
void decide_gate(Comparison *comparison);

#endif
