/* What the rows of an exported table mean. Its columns decide whether they are intervals or samples. */
#ifndef TSDB_IMPORT_XCTRACE_TABLE_H
#define TSDB_IMPORT_XCTRACE_TABLE_H

#include "import/xctrace/signposts.h"
#include "import/xctrace/values.h"

typedef enum {
    COLUMN_START,
    COLUMN_DURATION,
    COLUMN_SAMPLE_TIME,
    COLUMN_PROCESS,
    COLUMN_THREAD,
    COLUMN_CHANNEL,
    COLUMN_STATE,
    COLUMN_DEPTH,
    COLUMN_COMMAND_BUFFER,
    COLUMN_LABEL,
    COLUMN_NAME,
    COLUMN_TITLE, /* What a person would call a row that has no name. */
    COLUMN_DESCRIPTION,
    COLUMN_THREAD_STATE,
    COLUMN_EVENT_TIME,
    COLUMN_EVENT_TYPE,
    COLUMN_SIGNPOST_ID,
    COLUMN_SUBSYSTEM,
    COLUMN_CORE,
    COLUMN_WEIGHT,
    COLUMN_STACK,
    COLUMN_ROLE_COUNT
} ColumnRole;

typedef struct {
    Value value;
    Index tag;
} RowCell;

/* Zero-initialise all but `layer` and `values`. */
typedef struct {
    Layer *layer;
    Values *values;
    StringId name;
    bool has_schema;
    VECTOR(RowCell) cells; /* Of the row being read. */

    VECTOR(StringId) mnemonics; /* In the scratch layer. */
    Index roles[COLUMN_ROLE_COUNT];
    Interner track_keys;
    VECTOR(Index) tracks;
    StackCopier stacks;
    Buffer template, holes;
    Signposts signposts;
} ExportTable;

/* Forgets the columns, for the next node. */
void table_reset_columns(ExportTable *table);
void table_declare_column(ExportTable *table, Text mnemonic, Text type);

/* Adds the row in `cells` to the layer, or counts it in a note. Fails with ERROR_DAMAGED. */
bool table_add_row(ExportTable *table, Error *error);
void export_table_free(ExportTable *table);

#endif
