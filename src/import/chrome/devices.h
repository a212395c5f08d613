/* Which launches share a device or a stream, where their arguments alone would mislead. */
#ifndef TSDB_IMPORT_CHROME_DEVICES_H
#define TSDB_IMPORT_CHROME_DEVICES_H

#include "layer/layer.h"

#define AMBIGUOUS NO_INDEX

/* `*chosen` starts as 0, and ends as the one string that was voted for, or AMBIGUOUS. */
static inline void vote(StringId *chosen, StringId string) {
    if (string)
        *chosen = !*chosen || *chosen == string ? string : AMBIGUOUS;
}

static inline StringId pid_of(const Layer *layer, const Span *span) {
    return layer->tracks.items[span->track].pid;
}

/* Among the launches from `first` on, a device number that several pids use gives way to the pid. `shares_ids` says
 * that the file is known to merge ranks. */
void keep_devices_apart(Layer *layer, Index first, bool shares_ids);

/* A launch with no stream takes that of its track's others, or else its tid if its device has several. */
void keep_streams_apart(Layer *layer);

#endif
