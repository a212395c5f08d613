/* Which launches share a device or a stream, where their arguments alone would mislead. */
#ifndef TSDB_IMPORT_CHROME_DEVICES_H
#define TSDB_IMPORT_CHROME_DEVICES_H

#include "layer/layer.h"

/* Among the launches from `first` on, a device number that several pids use gives way to the pid. `shares_ids` says
 * that the file is known to merge ranks. */
void keep_devices_apart(Layer *layer, Index first, bool shares_ids);

/* A launch with no stream takes that of its track's others, or else its tid if its device has several. */
void keep_streams_apart(Layer *layer);

#endif
