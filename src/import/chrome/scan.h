/* Gets all it can from a stretch of a trace: parses it, repairs what yajl refuses, and with --salvage steps over
 * damage. */
#ifndef TSDB_IMPORT_CHROME_SCAN_H
#define TSDB_IMPORT_CHROME_SCAN_H

#include "import/chrome/tokens.h"

typedef struct {
    Text text;
    int64_t offset; /* Of its first byte in the input. */
    bool is_last, salvage;
    Position position; /* At its start, and afterwards at `consumed`. */

    size_t consumed; /* The rest is an unfinished element, to be scanned again with what follows it. */
    size_t trouble;  /* Where `error` happened. */
    Error error;
} Scan;

void scan_stretch(Scan *scan, Batch *batch);

/* The position just before an event, in a document that opens with `bracket`. */
Position position_among_events(char bracket);

/* Where the last event in `text` seems to start, or 0. Only a scan that ends there can confirm it. */
size_t guess_last_event(Text text);

#endif
