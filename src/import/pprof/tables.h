/* What a profile's records refer to: its strings, sample types, mappings, functions and locations. */
#ifndef TSDB_IMPORT_PPROF_TABLES_H
#define TSDB_IMPORT_PPROF_TABLES_H

#include "import/pprof/fields.h"
#include "layer/stacks.h"

/* A message as it stood in the file, since what it refers to may come later. */
typedef struct {
    int64_t offset;
    uint32_t start, length; /* In Tables.bytes. */
    bool is_sound;
    Index first_frame, frame_count; /* A location's, in Tables.frames, once a record has used it. */
} Entry;

typedef struct {
    VECTOR(Entry) entries;
    Interner ids; /* Ids are not indexes. */
} Entries;

/* Zero-initialise all but `reading`. */
typedef struct {
    Reading *reading;
    Buffer bytes;
    Entries types, strings, mappings, functions, locations;
    uint64_t default_type, duration_ns;
    FrameList frames;
} Tables;

/* Reads the whole input, and checks that all that its entries refer to is defined. */
bool read_tables(Tables *tables);

Text entry_bytes(const Tables *tables, const Entry *entry);

/* NO_TEXT if it is not defined. */
Text table_string(const Tables *tables, uint64_t index);

/* NULL unless it is defined and sound. */
Entry *find_entry(const Entries *entries, uint64_t id);

void add_location(Tables *tables, Entry *location, FrameList *frames);
void tables_free(Tables *tables);

#endif
