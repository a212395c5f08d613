#include "import/chrome/profiles.h"

#include "base/json.h"
#include "base/sort.h"

PieceKind piece_kind(Text phase, Text name) {
    if (text_is(phase, "P"))
        return text_is(name, "Profile") ? PIECE_START : text_is(name, "ProfileChunk") ? PIECE_CHUNK : PIECE_NONE;
    return text_is(name, "CpuProfile") && (text_is(phase, "I") || text_is(phase, "i")) ? PIECE_WHOLE : PIECE_NONE;
}

void add_piece(Layer *layer, Pieces *pieces, Piece piece, Text arguments) {
    for (Text members = text_inside(arguments, "{", "}"); members.length;) {
        Text member = json_take_value(&members);
        if (!text_take(&member, "\"data\":"))
            continue;
        V8Parser *parser = v8_parser_new(layer, &piece.part);
        yajl_parse(v8_parser_handle(parser), (const unsigned char *)member.bytes, member.length);
        v8_parser_free(parser);
    }
    if (!piece.part.has_start)
        piece.part.start_ns = piece.time_ns == NO_NUMBER ? 0 : piece.time_ns;
    PUSH(*pieces, piece);
}

/* Whole profiles come first, and a start comes before the chunks that have its time. */
static int by_profile_and_time(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Piece *a = first, *b = second;
    int64_t left[] = {a->kind != PIECE_WHOLE, a->pid, a->id, a->time_ns, a->kind};
    int64_t right[] = {b->kind != PIECE_WHOLE, b->pid, b->id, b->time_ns, b->kind};
    for (size_t i = 0; i < COUNT_OF(left); i++)
        if (left[i] != right[i])
            return ORDER(left[i], right[i]);
    return 0;
}

/* An id can be used again, so a chunk joins the last start before it, or else the first one after it. */
static void join_chunks(Layer *layer, Piece *first, const Piece *end) {
    Piece *start = first;
    while (start < end && start->kind != PIECE_START)
        start++;
    for (Piece *piece = first; piece < end; piece++) {
        layer->place = AT_BYTE(piece->offset);
        if (piece->kind == PIECE_START)
            start = piece;
        else if (start == end)
            layer_note(layer, NOTE_ORPHAN_CHUNK, NO_TEXT);
        else
            v8_profile_append(&start->part, &piece->part);
    }
}

bool add_profiles(Reading *reading, Pieces *pieces, Threads *threads) {
    SORT(*pieces, by_profile_and_time, NULL);
    Piece *all = pieces->items;
    for (Index first = 0, end; first < pieces->count; first = end) {
        end = first + 1;
        if (all[first].kind == PIECE_WHOLE)
            continue;
        while (end < pieces->count && all[end].pid == all[first].pid && all[end].id == all[first].id)
            end++;
        join_chunks(reading->layer, all + first, all + end);
    }
    for (Index i = 0; i < pieces->count; i++) {
        const V8Profile *profile = &all[i].part;
        reading->layer->place = AT_BYTE(all[i].offset);
        if (all[i].kind != PIECE_CHUNK && (profile->leaves.count || profile->deltas_ns.count) &&
            !v8_add_samples(reading, profile, threads_track(threads, all[i].thread, TRACK_THREAD)))
            return false;
    }
    return true;
}

void pieces_free(Pieces *pieces) {
    for (Index i = 0; i < pieces->count; i++)
        v8_profile_free(&pieces->items[i].part);
    free(pieces->items);
}
