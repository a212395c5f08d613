/* How records become the rows of a table, without knowing SQL. Rows are made one at a time, as they are asked for. */
#ifndef TSDB_LAYER_ROWS_H
#define TSDB_LAYER_ROWS_H

#include "base/cell.h"
#include "layer/layer.h"

enum { MAX_ROW_COLUMNS = 32 };

typedef struct {
    Cell cells[MAX_ROW_COLUMNS];
    const char *columns[MAX_ROW_COLUMNS];
    size_t count;
} Row;

static inline void put(Row *row, const char *column, Cell cell) {
    row->columns[row->count] = column;
    /* Member by member: copying a cell whole just after making it stalls the processor. */
    Cell *slot = &row->cells[row->count++];
    slot->type = cell.type;
    if (cell.type == CELL_TEXT)
        slot->text = (Text){cell.text.bytes, cell.text.length};
    else
        slot->integer = cell.integer;
}

/* What rows refer to by id. RECORD_DERIVED is the first table of the derivation in hand. */
typedef enum {
    RECORD_TRACK,
    RECORD_ARGUMENT_SET,
    RECORD_INTERVAL,
    RECORD_LAUNCH,
    RECORD_FRAME,
    RECORD_STACK,
    RECORD_METRIC,
    RECORD_APP_EVENT,
    RECORD_STALL,
    RECORD_DERIVED,
    RECORD_KIND_COUNT
} RecordKind;

/* The ids of one kind of record: in a row from `first`, or for a layer that was loaded, those in `stored`. */
typedef struct {
    int64_t first;
    VECTOR(int64_t) stored;
} RecordIds;

/* Zero-initialise all but the layer. */
typedef struct {
    const Layer *layer;
    RecordIds ids[RECORD_KIND_COUNT];
    const Rows *rows; /* The table in hand. */
    Buffer scratch;   /* Empty at the start of each row. */
} RowSource;

void row_source_free(RowSource *source);

/* Puts the cells of row `i` in `row`. Every row has the same columns in the same order.
 * Their text must last until the next call. */
typedef void (*MakeRow)(RowSource *source, Index i, Row *row);

struct Rows {
    void *items; /* Freed with the layer, if a derivation made them. */
    Index count;
    size_t item_size;
    MakeRow make;
};

/* Hands over a vector's items. */
#define ROWS(vector, make) ((Rows){(vector).items, (vector).count, sizeof *(vector).items, make})

static inline const void *row_item(const RowSource *source, Index i) {
    return (const char *)source->rows->items + i * source->rows->item_size;
}

static inline void make_row(RowSource *source, Index i, Row *row) {
    source->scratch.length = row->count = 0;
    source->rows->make(source, i, row);
}

/* NULL for NO_INDEX. */
static inline Cell record_id(const RowSource *source, RecordKind kind, Index index) {
    const RecordIds *ids = &source->ids[kind];
    return index == NO_INDEX ? NULL_CELL
                             : cell_integer(ids->stored.count ? ids->stored.items[index] : ids->first + index);
}

static inline Cell string_cell(const RowSource *source, StringId id) {
    return cell_text(layer_text(source->layer, id));
}

static inline Cell number_or_string(const RowSource *source, StringId id) {
    int64_t number;
    return parse_integer(layer_text(source->layer, id), &number) ? cell_integer(number) : string_cell(source, id);
}

static inline Cell microseconds(int64_t ns) {
    return ns == NO_NUMBER ? NULL_CELL : cell_real((double)ns / 1e3);
}

static inline Cell processor_cell(int32_t number) {
    return number < 0 ? NULL_CELL : cell_integer(number);
}

static inline Cell scratch_text(const RowSource *source) {
    return cell_text(buffer_text(&source->scratch));
}

#endif
