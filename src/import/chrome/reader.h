/* What the parts of the Chrome reader share with each other and with tests. */
#ifndef TSDB_IMPORT_CHROME_READER_H
#define TSDB_IMPORT_CHROME_READER_H

#include "import/format.h"

/* How much is read for each chunk. Tests make it small, to put a boundary everywhere. */
extern size_t chrome_chunk_bytes;

/* Whether the input is bare events, one to a line. */
bool has_event_lines(Input *input);

Certainty chrome_recognizes(Input *input);

#endif
