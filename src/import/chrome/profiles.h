/* The V8 profiles in a DevTools trace, whose pieces come as events in any order. */
#ifndef TSDB_IMPORT_CHROME_PROFILES_H
#define TSDB_IMPORT_CHROME_PROFILES_H

#include "import/chrome/threads.h"
#include "import/v8/profile.h"

typedef enum { PIECE_NONE, PIECE_START, PIECE_CHUNK, PIECE_WHOLE } PieceKind;

typedef struct {
    PieceKind kind;
    StringId pid, id;
    Index thread;
    int64_t time_ns, offset;
    V8Profile part;
    int64_t first_ns, last_ns; /* Of its samples, once its chunks have joined it. */
} Piece;

typedef VECTOR(Piece) Pieces;

PieceKind piece_kind(Text phase, Text name);

/* `arguments` is the event's template; see layer/arguments.h. */
void add_piece(Layer *layer, Pieces *pieces, Piece piece, Text arguments);

bool add_profiles(Reading *reading, Pieces *pieces, Threads *threads);
void pieces_free(Pieces *pieces);

#endif
