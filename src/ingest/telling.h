/* What the user hears of a layer that was imported. */
#ifndef TSDB_INGEST_TELLING_H
#define TSDB_INGEST_TELLING_H

#include "layer/layer.h"
#include "session/placing/placement.h"

/* Adds a line for each of a layer's import notes, for say_lines to print on standard error. */
void add_notes(Buffer *lines, Text subject, const Layer *layer);

/* Adds the line that says what became of the layer, and what it holds. */
void add_result(Buffer *out, const Placement *placement, const Placed *placed, const Layer *layer, bool has_tags);

#endif
