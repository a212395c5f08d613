/* One SQL value. Its text is borrowed. */
#ifndef TSDB_BASE_CELL_H
#define TSDB_BASE_CELL_H

#include <math.h>

#include "base/number.h"

typedef enum { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT } CellType;

typedef struct {
    CellType type;
    union {
        int64_t integer;
        double real;
        Text text;
    };
} Cell;

#define NULL_CELL ((Cell){.type = CELL_NULL})

/* NO_NUMBER, NAN, NO_TEXT and a NULL string each give NULL. */
static inline Cell cell_integer(int64_t integer) {
    return (Cell){.type = integer == NO_NUMBER ? CELL_NULL : CELL_INTEGER, .integer = integer};
}

static inline Cell cell_real(double real) {
    return (Cell){.type = isnan(real) ? CELL_NULL : CELL_REAL, .real = real};
}

static inline Cell cell_text(Text text) {
    return (Cell){.type = text.bytes ? CELL_TEXT : CELL_NULL, .text = text};
}

static inline Cell cell_string(const char *string) {
    return cell_text(text_of(string));
}

/* NAN unless the cell is a number. */
static inline double cell_number(Cell cell) {
    return cell.type == CELL_INTEGER ? (double)cell.integer : cell.type == CELL_REAL ? cell.real : (double)NAN;
}

/* NO_NUMBER unless the cell is an integer. */
static inline int64_t cell_whole(Cell cell) {
    return cell.type == CELL_INTEGER ? cell.integer : NO_NUMBER;
}

/* NO_TEXT unless the cell is text. */
static inline Text cell_words(Cell cell) {
    return cell.type == CELL_TEXT ? cell.text : NO_TEXT;
}

typedef struct {
    const Cell *items;
    size_t count;
} Cells;

#define CELLS(...) ((Cells){(const Cell[]){__VA_ARGS__}, sizeof((const Cell[]){__VA_ARGS__}) / sizeof(Cell)})
#define NO_CELLS ((Cells){NULL, 0})

#endif
