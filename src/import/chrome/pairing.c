#include "import/chrome/pairing.h"

#include "base/sort.h"

/* Bounds the search for a better begin than the innermost, which keeps pairing linear. */
enum { SEARCH_LIMIT = 64 };

typedef VECTOR(const Mark *) OpenMarks;

static int by_group_and_time(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Mark *a = first, *b = second;
    if (a->is_async != b->is_async)
        return ORDER(a->is_async, b->is_async);
    return a->group != b->group ? ORDER(a->group, b->group) : ORDER(a->time_ns, b->time_ns);
}

static bool same_name(const Layer *layer, const Mark *a, const Mark *b) {
    return layer->labels.items[a->label].name == layer->labels.items[b->label].name;
}

/* An end closes the innermost begin of its name, or else the innermost of all. */
static Index choose_begin(const Layer *layer, const OpenMarks *open, const Mark *end) {
    Index chosen = open->count - 1, lowest = open->count > SEARCH_LIMIT ? open->count - SEARCH_LIMIT : 0;
    for (Index i = open->count; i-- > lowest;) {
        if (same_name(layer, open->items[i], end)) {
            chosen = i;
            break;
        }
        if (!layer_text(layer, layer->labels.items[end->label].name).length)
            break;
    }
    /* A begin at the very time of a nameless end starts the next span if the file has it before the span that ends. */
    const Mark *top = open->items[chosen];
    if (chosen > 0 && top->time_ns == end->time_ns && !same_name(layer, top, end) &&
        top->offset < open->items[chosen - 1]->offset && open->items[chosen - 1]->offset < end->offset)
        return chosen - 1;
    /* clang writes a span once it has ended, so an outer one with the same start comes later in the file. */
    for (Index i = chosen; i > lowest && open->items[i]->offset > end->offset; i--) {
        const Mark *outer = open->items[i - 1];
        if (outer->time_ns != open->items[chosen]->time_ns || outer->label != open->items[chosen]->label)
            break;
        if (outer->offset < end->offset)
            return i - 1;
    }
    return chosen;
}

/* On a thread, those that began inside the chosen one have lost their ends, and are left to end with it. Async spans
 * need not nest, and of two that begin together either may be the outer one. */
static void close_begins(OpenMarks *open, Index chosen, const Mark *end) {
    int64_t start_ns = open->items[chosen]->time_ns;
    Index kept = chosen;
    for (Index i = chosen + 1; i < open->count; i++)
        if (end->is_async || open->items[i]->time_ns == start_ns || open->items[i]->time_ns == end->time_ns)
            open->items[kept++] = open->items[i];
    open->count = kept;
}

void pair_marks(Layer *layer, Marks *marks, PairHandler handle, void *context) {
    SORT(*marks, by_group_and_time, NULL);
    OpenMarks open = {0};
    Index *ends = allocate_indexes(marks->count);
    for (Index i = 0; i < marks->count; i++) {
        const Mark *mark = &marks->items[i];
        if (i > 0 && (mark[-1].group != mark->group || mark[-1].is_async != mark->is_async))
            open.count = 0;
        if (mark->is_begin) {
            PUSH(open, mark);
        } else if (open.count) {
            Index chosen = choose_begin(layer, &open, mark);
            ends[open.items[chosen] - marks->items] = i;
            close_begins(&open, chosen, mark);

        } else {
            notes_add(&layer->notes, NOTE_UNMATCHED_END, 1, AT_BYTE(mark->offset), NO_TEXT);
        }
    }
    for (Index i = 0; i < marks->count; i++)
        if (marks->items[i].is_begin)
            handle(context, &marks->items[i], ends[i] == NO_INDEX ? NULL : &marks->items[ends[i]]);
    free(ends);
    free(open.items);
}
