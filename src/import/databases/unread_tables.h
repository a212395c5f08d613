/* Says which tables of events a reader passed over, so that a profiler's new table does not vanish in silence. */
#ifndef TSDB_IMPORT_DATABASES_UNREAD_TABLES_H
#define TSDB_IMPORT_DATABASES_UNREAD_TABLES_H

#include "import/format.h"

/* Runs `read`, and then adds a note for the tables with times that it never looked at.
 * `bookkeeping` has GLOB patterns, separated by spaces, for those that are of no interest. */
bool read_and_note_unread_tables(Reading *reading, bool (*read)(Reading *reading), const char *bookkeeping);

#endif
