#include "base/json_shapes.h"

#include "base/number.h"

enum { LONGEST_OBJECT = 64 << 10, MOST_PIECES = 1 << 15, MOST_PIECE_BYTES = 3 << 20 };
enum { MOST_DEBT = 4096, MOST_CREDIT = 16384, RENEWED_CREDIT = 12 };

static inline const char *skip_digits(const char *at, const char *end) {
    while (at < end && is_digit(*at))
        at++;
    return at;
}

/* These return where the value ends, or NULL if there is none of its kind. */

static inline const char *skip_whole(const char *at, const char *end) {
    const char *after = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
    return after > at ? after : NULL;
}

static inline const char *skip_number(const char *at, const char *end) {
    at = skip_whole(at + (at < end && *at == '-'), end);
    if (at && at < end && *at == '.') {
        const char *fraction = at + 1;
        if ((at = skip_digits(fraction, end)) == fraction)
            return NULL;
    }
    if (at && at < end && (*at | 0x20) == 'e') {
        const char *exponent = at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
        if ((at = skip_digits(exponent, end)) == exponent)
            return NULL;
    }
    return at;
}

static const char *skip_plain_string(const char *at, const char *end) {
    if (at == end || *at++ != '"')
        return NULL;
    while (at < end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
        at++;
    return at < end && *at == '"' ? at + 1 : NULL;
}

static inline const char *skip_slot(SlotKind kind, const char *at, const char *end) {
    if (kind == SLOT_NUMBER || kind == SLOT_STRING)
        return kind == SLOT_NUMBER ? skip_number(at, end) : skip_plain_string(at, end);
    const char *after = skip_whole(at, end);
    bool fits = after && after < end && *after != '.' && (*after | 0x20) != 'e' && after - at <= MOST_SLOT_DIGITS &&
                (kind == SLOT_DIGITS || after - at >= FEWEST_LONG_DIGITS);
    return fits ? after : NULL;
}

/* From after its opening quote to its closing one. */
static const char *find_quote(const char *at, const char *end) {
    for (const char *quote; (quote = memchr(at, '"', (size_t)(end - at))); at = quote + 1) {
        const char *escapes = quote;
        while (escapes > at && escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote;
    }
    return NULL;
}

/* Up to the next slot or the end of the object. Returns false if the text ends first. */
static bool scan_piece(SlotRule rule, const char *start, const char *end, ShapePiece *piece) {
    Text string = NO_TEXT;
    for (const char *at = start; at < end;) {
        char byte = *at++;
        if (byte == '"') {
            const char *quote = find_quote(at, end);
            if (!quote)
                return false;
            string = (Text){at, (size_t)(quote - at)};
            at = quote + 1;
        } else if (byte == ':') {
            while (at < end && *at == ' ')
                at++;
            bool is_scalar = at < end && (*at == '"' || *at == '-' || is_digit(*at));
            SlotKind kind = is_scalar ? rule(piece->depth, string, *at == '"') : SLOT_NONE;
            piece->slot = (uint8_t)(kind && skip_slot(kind, at, end) ? kind : SLOT_NONE);
        } else if ((byte | 0x20) == '{' && ++piece->depth == UINT8_MAX) {
            return false;
        } else if ((byte | 0x20) == '}') {
            piece->depth--;
        }
        if (piece->slot || !piece->depth) {
            piece->length = (uint32_t)(at - start);
            return true;
        }
    }
    return false;
}

/* `parent` is NO_INDEX for a first piece. */
static Index look_up_piece(JsonShapes *shapes, Index parent, const char *at, const char *end) {
    ShapePiece piece = {.guesses = {NO_INDEX, NO_INDEX}, .meaning = NO_INDEX};
    piece.depth = parent == NO_INDEX ? 0 : shapes->pieces.items[parent].depth;
    if (!scan_piece(shapes->rule, at, end, &piece))
        return NO_INDEX;
    shapes->key.length = 0;
    buffer_add(&shapes->key, KEY(parent));
    buffer_add(&shapes->key, KEY(piece.slot));
    piece.start = (uint32_t)(shapes->keys.keys.length + shapes->key.length);
    buffer_add(&shapes->key, (Text){at, piece.length});
    Index index = intern(&shapes->keys, buffer_text(&shapes->key));
    if (index >= shapes->pieces.count)
        PUSH(shapes->pieces, piece);
    return index;
}

/* Where the piece and its slot end, if they are what comes at `at`; else NULL. */
static inline const char *skip_piece(const JsonShapes *shapes, Index index, const char *at, const char *end) {
    if (index == NO_INDEX)
        return NULL;
    const ShapePiece *piece = &shapes->pieces.items[index];
    if (piece->length > (size_t)(end - at) || !same_bytes(at, shapes->keys.keys.bytes + piece->start, piece->length))
        return NULL;
    return piece->slot ? skip_slot(piece->slot, at + piece->length, end) : at + piece->length;
}

size_t match_shape(JsonShapes *shapes, Text text, Index **meaning) {
    const char *at = text.bytes, *end = at + text_before(text, LONGEST_OBJECT).length;
    if (!text_starts(text, "{"))
        return 0;
    shapes->slot_count = 0;
    for (Index parent = NO_INDEX, before = shapes->pieces.count ? shapes->previous : NO_INDEX;
         shapes->slot_count < MOST_SLOTS;) {
        Index index = before == NO_INDEX ? NO_INDEX : shapes->pieces.items[before].guesses[0];
        const char *after = skip_piece(shapes, index, at, end);
        if (!after) {
            Index wrong = index;
            index = before == NO_INDEX ? NO_INDEX : shapes->pieces.items[before].guesses[1];
            if (!(after = skip_piece(shapes, index, at, end)))
                after = skip_piece(shapes, index = look_up_piece(shapes, parent, at, end), at, end);
            if (!after)
                break;
            if (before != NO_INDEX)
                memcpy(shapes->pieces.items[before].guesses, (Index[]){index, wrong}, 2 * sizeof index);
        }
        ShapePiece *piece = &shapes->pieces.items[index];
        if (!piece->slot) {
            shapes->previous = index;
            *meaning = &piece->meaning;
            return (size_t)(after - text.bytes);
        }
        size_t quote = piece->slot == SLOT_STRING;
        at += piece->length + quote;
        shapes->slots[shapes->slot_count++] = (Text){at, (size_t)(after - at) - quote};
        at = after;
        parent = before = index;
    }
    shapes->previous = NO_INDEX;
    return 0;
}

void count_match(JsonShapes *shapes, bool has_helped) {
    shapes->debt = has_helped ? larger(shapes->debt - 1, -MOST_CREDIT) : smaller(shapes->debt + 1, MOST_DEBT);
}

bool shapes_pay(const JsonShapes *shapes) {
    return shapes->debt < MOST_DEBT;
}

bool renew_shapes(JsonShapes *shapes) {
    shapes->debt = smaller(shapes->debt, MOST_DEBT - RENEWED_CREDIT);
    if (shapes->pieces.count < MOST_PIECES && shapes->keys.keys.length < MOST_PIECE_BYTES)
        return false;
    interner_free(&shapes->keys);
    shapes->pieces.count = 0;
    return true;
}

void json_shapes_free(JsonShapes *shapes) {
    interner_free(&shapes->keys);
    free(shapes->pieces.items);
    buffer_free(&shapes->key);
}
