/* Turns addresses into functions and lines, through one llvm-addr2line or addr2line process. */
#ifndef TSDB_IMPORT_STALLS_SYMBOLIZER_H
#define TSDB_IMPORT_STALLS_SYMBOLIZER_H

#include "base/error.h"
#include "layer/stacks.h"

/* Fills in the symbol, file, line and inlined callers of each of the layer's `frames` that resolves. */
bool symbolize(Layer *layer, const char *executable, const FrameList *frames, Error *error);

/* "file:line" as addr2line writes it, perhaps with " (discriminator 2)" after it. */
void read_location(Layer *layer, Text text, StringId *file, uint32_t *line);

#endif
