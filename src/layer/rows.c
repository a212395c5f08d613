#include "layer/rows.h"

#include <stdlib.h>

void row_source_free(RowSource *source) {
    for (int kind = 0; kind < RECORD_KIND_COUNT; kind++)
        free(source->ids[kind].stored.items);
    buffer_free(&source->scratch);
}
