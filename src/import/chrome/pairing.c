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

static bool same_group(const Mark *a, const Mark *b) {
    return a->group == b->group && a->is_async == b->is_async;
}

static StringId name_of(const Layer *layer, const Mark *mark) {
    return layer->labels.items[mark->label].name;
}

static bool same_name(const Layer *layer, const Mark *a, const Mark *b) {
    return name_of(layer, a) == name_of(layer, b);
}

static bool is_nameless(const Layer *layer, const Mark *mark) {
    return !layer_text(layer, name_of(layer, mark)).length;
}

/* A begin for which no later end of its name is left. */
typedef struct {
    Index mark;
    bool has_nameless_end;
} Spare;

/* The state of a walk backwards through one group. */
typedef struct {
    Index *named_ends, nameless_ends; /* How many still lack a begin; the former by name. */
    VECTOR(Spare) spares;             /* Those at the time that the walk has reached. */
} Walk;

static Index take_spare(const Layer *layer, const Marks *marks, Walk *walk, const Mark *end) {
    for (Index i = walk->spares.count; i-- > 0 && walk->spares.count - i <= SEARCH_LIMIT;) {
        Spare spare = walk->spares.items[i];
        if (is_nameless(layer, end) ? spare.has_nameless_end : !same_name(layer, &marks->items[spare.mark], end))
            continue;
        walk->nameless_ends += spare.has_nameless_end;
        walk->spares.items[i] = LAST(walk->spares);
        walk->spares.count--;
        return spare.mark;
    }
    return NO_INDEX;
}

static bool has_begin_tied_to_end(const Marks *marks) {
    const Mark *all = marks->items;
    for (Index i = 1; i < marks->count; i++)
        if (all[i].time_ns == all[i - 1].time_ns && all[i].is_begin && !all[i - 1].is_begin)
            return true;
    return false;
}

/* Gives an end, as its partner, a begin that follows it at the same time and would otherwise never end. */
static void find_late_begins(const Layer *layer, Marks *marks, Index *partners) {
    Walk walk = {.named_ends = allocate(string_id_count(layer), sizeof(Index))};
    for (Index i = marks->count, group_end = i; i-- > 0;) {
        Mark *mark = &marks->items[i];
        Index *named_ends = &walk.named_ends[name_of(layer, mark)];
        mark->has_named_end = mark->is_begin && *named_ends;
        if (mark->has_named_end) {
            --*named_ends;
        } else if (mark->is_begin) {
            PUSH(walk.spares, (Spare){i, walk.nameless_ends > 0});
            walk.nameless_ends -= walk.nameless_ends > 0;
        } else if ((partners[i] = take_spare(layer, marks, &walk, mark)) == NO_INDEX) {
            ++*(is_nameless(layer, mark) ? &walk.nameless_ends : named_ends);
        }
        if (i > 0 && !same_group(mark - 1, mark)) {
            while (group_end > i)
                walk.named_ends[name_of(layer, &marks->items[--group_end])] = 0;
            walk.nameless_ends = walk.spares.count = 0;
        } else if (i > 0 && mark[-1].time_ns != mark->time_ns) {
            walk.spares.count = 0;
        }
    }
    free(walk.named_ends);
    free(walk.spares.items);
}

/* Whether an end can belong to an open begin. If so it does, since spans that follow each other look just the same. */
static bool fits_open_begin(const Layer *layer, const OpenMarks *open, const Mark *end) {
    if (is_nameless(layer, end))
        return open->count && !LAST(*open)->has_named_end;
    for (Index i = open->count; i-- > 0 && open->count - i <= SEARCH_LIMIT;)
        if (same_name(layer, open->items[i], end))
            return true;
    return false;
}

/* An end closes the innermost begin of its name, or else the innermost of all. */
static Index choose_begin(const Layer *layer, const OpenMarks *open, const Mark *end) {
    Index chosen = open->count - 1, lowest = open->count > SEARCH_LIMIT ? open->count - SEARCH_LIMIT : 0;
    for (Index i = open->count; i-- > lowest;) {
        if (same_name(layer, open->items[i], end)) {
            chosen = i;
            break;
        }
        if (is_nameless(layer, end))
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
    Index *partners = allocate_indexes(marks->count);
    if (has_begin_tied_to_end(marks))
        find_late_begins(layer, marks, partners);
    for (Index i = 0; i < marks->count; i++) {
        const Mark *mark = &marks->items[i];
        if (i > 0 && !same_group(mark - 1, mark))
            open.count = 0;
        if (mark->is_begin) {
            if (partners[i] == NO_INDEX)
                PUSH(open, mark);
        } else if (partners[i] != NO_INDEX && !fits_open_begin(layer, &open, mark)) {
            partners[partners[i]] = i;
            notes_add(&layer->notes, NOTE_END_BEFORE_BEGIN, 1, AT_BYTE(mark->offset), NO_TEXT);
            layer_used_rule(layer, "end_before_begin");
        } else if (open.count) {
            Index chosen = choose_begin(layer, &open, mark);
            partners[open.items[chosen] - marks->items] = i;
            close_begins(&open, chosen, mark);
        } else {
            notes_add(&layer->notes, NOTE_UNMATCHED_END, 1, AT_BYTE(mark->offset), NO_TEXT);
        }
    }
    for (Index i = 0; i < marks->count; i++)
        if (marks->items[i].is_begin)
            handle(context, &marks->items[i], partners[i] == NO_INDEX ? NULL : &marks->items[partners[i]]);
    free(partners);
    free(open.items);
}
