/* Backtraces that addr2line or seastar-addr2line has decoded already: a function and its source line to each frame. */
#ifndef TSDB_IMPORT_STALLS_DECODED_H
#define TSDB_IMPORT_STALLS_DECODED_H

#include "layer/stacks.h"

/* Zero-initialise it. A caller's `frame` is a place in `frames`. */
typedef struct {
    VECTOR(Frame) frames;
    VECTOR(InlinedCaller) callers;
} Decoded;

/* Takes "{app} 0x1f: f() at a.cc:3", "f() at a.cc:3", "?? ??:0" or " (inlined by) g() at a.cc:9". False for any other.
 */
bool decoded_add_line(Decoded *decoded, Layer *layer, Text line);

/* Gives `frames` the names that belong to them, or fills it if it is empty, and then forgets them. */
void decoded_apply(Decoded *decoded, Layer *layer, FrameList *frames);
void decoded_free(Decoded *decoded);

#endif
