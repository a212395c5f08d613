/* Gives stall stacks their symbols, and finds where the stall detector's own frames end. */
#ifndef TSDB_IMPORT_STALLS_SYMBOLS_H
#define TSDB_IMPORT_STALLS_SYMBOLS_H

#include "import/format.h"

/* Uses options->executable, if any, and options->address_threshold. `build_ids` are those that the log mentions. */
bool resolve_stalls(Layer *layer, const ReadOptions *options, const Interner *build_ids, Error *error);

/* Whether the function is the stall detector's own. */
bool is_detector(Text symbol);

#endif
