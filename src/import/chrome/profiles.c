#include "import/chrome/profiles.h"

#include "base/json.h"
#include "base/sort.h"

/* A Profile event is written microseconds after its startTime. More than this is another clock. */
enum { SAME_CLOCK_NS = 1000000 };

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
    /* startTime is on V8's clock, which need not be the trace's. A whole profile's event marks only its end. */
    if (piece.time_ns != NO_NUMBER && (piece.kind == PIECE_START || !piece.part.has_start)) {
        if (piece.part.has_start && llabs(piece.part.start_ns - piece.time_ns) > SAME_CLOCK_NS)
            layer_used_rule(layer, "profile_samples");
        piece.part.start_ns = piece.time_ns;
    }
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

static void find_range(Piece *piece) {
    int64_t time_ns = piece->part.start_ns;
    piece->first_ns = piece->last_ns = NO_NUMBER;
    for (Index i = 0; piece->kind != PIECE_CHUNK && i < piece->part.deltas_ns.count; i++) {
        add_to(&time_ns, piece->part.deltas_ns.items[i]);
        piece->first_ns = i ? smaller(piece->first_ns, time_ns) : time_ns;
        piece->last_ns = larger(piece->last_ns, time_ns);
    }
}

static int by_thread_and_range(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Piece *a = first, *b = second;
    return a->thread != b->thread ? ORDER(a->thread, b->thread) : ORDER(a->first_ns, b->first_ns);
}

/* DevTools' choice: by source, and then the first. */
static bool is_preferred(const Piece *a, const Piece *b) {
    if (a->part.source != b->part.source)
        return a->part.source > b->part.source;
    return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->offset < b->offset;
}

/* Empties one of any two profiles that sample a thread at once. */
static void drop_second_profilers(Layer *layer, Pieces *pieces) {
    for (Index i = 0; i < pieces->count; i++)
        find_range(&pieces->items[i]);
    Index *order = SORTED_ORDER(*pieces, by_thread_and_range, NULL);
    Piece *kept = NULL;
    for (Index i = 0; i < pieces->count; i++) {
        Piece *piece = &pieces->items[order[i]];
        if (piece->first_ns == NO_NUMBER)
            continue;
        if (!kept || kept->thread != piece->thread || piece->first_ns >= kept->last_ns) {
            kept = piece;
            continue;
        }
        Piece *dropped = is_preferred(piece, kept) ? kept : piece;
        kept = dropped == kept ? piece : kept;
        notes_add(&layer->notes, NOTE_SECOND_PROFILER, dropped->part.deltas_ns.count, AT_BYTE(dropped->offset),
                  NO_TEXT);
        layer_used_rule(layer, "profile_samples");
        v8_profile_free(&dropped->part);
    }
    free(order);
}

static bool has_samples(const V8Profile *profile) {
    for (Index i = 0; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].hits)
            return true;
    return profile->leaves.count || profile->deltas_ns.count;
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
    drop_second_profilers(reading->layer, pieces);
    for (Index i = 0; i < pieces->count; i++) {
        const V8Profile *profile = &all[i].part;
        reading->layer->place = AT_BYTE(all[i].offset);
        if (all[i].kind != PIECE_CHUNK && has_samples(profile) &&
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
