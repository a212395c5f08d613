/* Recognises JSON objects that equal an earlier one byte for byte, but for some of their values.
 *
 * An object is cut into pieces of fixed text, with a slot for a value between each two, and the pieces are kept in a
 * trie. Most pieces are the ones that followed last time, which a comparison confirms; only the others are scanned and
 * hashed. Nothing here validates the fixed text. But if a parser has accepted one object of a shape, with a token at
 * each slot, it accepts every other and finds the same tokens. */
#ifndef TSDB_BASE_JSON_SHAPES_H
#define TSDB_BASE_JSON_SHAPES_H

#include "base/interner.h"

typedef enum {
    SLOT_NONE,
    SLOT_NUMBER,
    SLOT_DIGITS,      /* A whole number from 0, of at most MOST_SLOT_DIGITS. */
    SLOT_LONG_DIGITS, /* The same, of at least FEWEST_LONG_DIGITS. */
    SLOT_STRING,      /* With no escapes. */
} SlotKind;

enum { FEWEST_LONG_DIGITS = 6, MOST_SLOT_DIGITS = 18, MOST_SLOTS = 64 };

/* What the value of a member may be; any other is fixed text. `depth` is 1 in the object itself. */
typedef SlotKind (*SlotRule)(int depth, Text key, bool is_string);

typedef struct {
    uint32_t start, length; /* In `keys`. */
    Index guesses[2];       /* What followed it lately. After a last piece, that is the next object's first. */
    Index meaning;          /* Of a last piece: the caller's, and NO_INDEX at first. */
    uint8_t slot;           /* A SlotKind: what comes after it. SLOT_NONE for a last piece. */
    uint8_t depth;          /* At its end. */
} ShapePiece;

/* Zero-initialise all but the rule. */
typedef struct {
    SlotRule rule;
    Interner keys;
    VECTOR(ShapePiece) pieces;
    Index previous;
    Buffer key;
    int64_t debt; /* By how many the objects that were parsed lately outnumber those that were spared it. */

    /* Of the last match: */
    Text slots[MOST_SLOTS]; /* Strings are without their quotes. */
    int slot_count;
} JsonShapes;

/* The length of the object that `text` starts with, or 0 if it is cut off or unusual. Sets *meaning to where the caller
 * may keep what it learns of that shape, which is valid until the next match. */
size_t match_shape(JsonShapes *shapes, Text text, Index **meaning);

/* In text where little repeats, matching only costs time. So say of each object whether its shape was of use, and match
 * only while that pays. */
void count_match(JsonShapes *shapes, bool has_helped);
bool shapes_pay(const JsonShapes *shapes);

/* Between stretches of text: gives matching another small chance. If it returns true, the shapes had grown too many and
 * are forgotten, as their meanings must be. */
bool renew_shapes(JsonShapes *shapes);
void json_shapes_free(JsonShapes *shapes);

#endif
