/* What categories mean: PyTorch's, in every version of Kineto since 2021, and those that others use alike. */
#ifndef TSDB_IMPORT_CHROME_ROLES_H
#define TSDB_IMPORT_CHROME_ROLES_H

#include "layer/layer.h"

Role role_of(Text category, Text name);

/* PaddlePaddle ends each name with the span's length, as in "matmul[0.020 ms]". */
Text without_length(Text name);

/* The kind of track that a span of this category and role lies on. */
TrackKind track_kind_of(Text category, Role role);

/* Marks the track on which PyTorch's profiler times its own recording. */
void mark_idle_tracks(Layer *layer);

#endif
