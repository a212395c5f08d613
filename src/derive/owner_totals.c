#include "derive/owner_totals.h"

#include "base/sort.h"

enum { MOST_OWNERS = 8 };

/* Stacks with no owner are summed under these. */
#define UNRESOLVED NO_INDEX
#define NO_WORK (NO_INDEX - 1)

typedef struct {
    Index owner, through, caller;
    bool is_known, is_broken, is_own, is_idle;
} StackOwner;

/* Of one metric and owner; or with `part`, of what goes through one library function, or comes from one caller. */
typedef struct {
    Index metric, owner, part;
    enum { WHOLE, THROUGH, FROM } kind;
} Key;

typedef struct {
    Key key;
    int64_t amount, broken, through_amount, caller_amount, whole;
    Index through, caller;
    bool is_own;
} OwnerTotal;

typedef struct {
    Interner keys;
    VECTOR(OwnerTotal) list;
} Totals;

static StackOwner own_stack(Walker *walker, const CodeKind *kinds, Index stack, Ownership *ownership) {
    walk_stack(walker, stack);
    find_owner(walker, kinds, ownership);
    Index count = ownership->functions.count;
    StackOwner found = {
        count ? LAST(ownership->functions) : NO_WORK,
        ownership->through,
        NO_INDEX,
        true,
        ownership->is_broken,
        false,
        text_is(interner_key(&walker->names, site_at(walker, walker->path.count - 1)->function), "(idle)")};
    for (Index depth = 0; depth < walker->path.count; depth++) {
        found.is_own |= kinds[walker->path.items[depth]] == CODE_OWN && site_at(walker, depth)->function == found.owner;
        found.owner = !count && kinds[walker->path.items[depth]] == CODE_ADDRESS ? UNRESOLVED : found.owner;
    }
    for (Index i = 0; i < count; i++)
        found.caller = ownership->functions.items[i] == found.owner ? found.caller : ownership->functions.items[i];
    return found;
}

static OwnerTotal *add_amount(Totals *totals, Key key, int64_t amount) {
    Index index = intern(&totals->keys, KEY(key));
    if (index >= totals->list.count)
        PUSH(totals->list, (OwnerTotal){.key = key, .through = NO_INDEX, .caller = NO_INDEX});
    add_to(&totals->list.items[index].amount, amount);
    return &totals->list.items[index];
}

static void keep_largest_parts(Totals *totals) {
    for (Index i = 0; i < totals->list.count; i++) {
        const OwnerTotal *part = &totals->list.items[i];
        Key key = {part->key.metric, part->key.owner, NO_INDEX, WHOLE};
        OwnerTotal *whole = &totals->list.items[interner_find(&totals->keys, KEY(key))];
        if (part->key.kind == THROUGH && part->amount > whole->through_amount)
            whole->through = part->key.part, whole->through_amount = part->amount;
        if (part->key.kind == FROM && part->amount > whole->caller_amount)
            whole->caller = part->key.part, whole->caller_amount = part->amount;
    }
}

static int by_metric_and_amount(const void *first, const void *second, const void *unused) {
    (void)unused;
    const OwnerTotal *a = first, *b = second;
    return a->key.metric != b->key.metric ? ORDER(a->key.metric, b->key.metric)
           : a->amount != b->amount       ? ORDER(b->amount, a->amount)
                                          : ORDER(a->key.owner, b->key.owner);
}

static Cell function_cell(Index function) {
    return function == NO_INDEX ? NULL_CELL : cell_integer(function);
}

static void owner_row(RowSource *w, Index i, Row *row) {
    const OwnerTotal *total = row_item(w, i);
    put(row, "metric_id", record_id(w, RECORD_METRIC, total->key.metric));
    put(row, "function", function_cell(total->key.owner));
    put(row, "code", cell_string(total->is_own ? "own" : total->broken > total->amount / 2 ? "broken" : "library"));
    put(row, "total", cell_integer(total->amount));
    put(row, "whole", cell_integer(total->whole));
    put(row, "through", function_cell(total->through_amount > total->amount / 4 ? total->through : NO_INDEX));
    put(row, "through_total", cell_integer(total->through_amount));
    put(row, "caller", function_cell(total->caller_amount > total->amount / 2 ? total->caller : NO_INDEX));
}

static void sum_weights(Walker *walker, const CodeKind *kinds, Totals *totals, int64_t *wholes) {
    const Layer *layer = walker->layer;
    StackOwner *owners = allocate(layer->stack_openings.count, sizeof *owners);
    Ownership ownership = {0};
    for (Index i = 0; i < layer->weights.count; i++) {
        const Weight *weight = &layer->weights.items[i];
        StackOwner *own = &owners[weight->stack];
        *own = own->is_known ? *own : own_stack(walker, kinds, weight->stack, &ownership);
        add_to(&wholes[weight->metric], own->is_idle ? 0 : llabs(weight->amount));
        OwnerTotal *total = add_amount(totals, (Key){weight->metric, own->owner, NO_INDEX, WHOLE}, weight->amount);
        add_to(&total->broken, own->is_broken ? weight->amount : 0);
        total->is_own |= own->is_own;
        if (own->through != NO_INDEX)
            add_amount(totals, (Key){weight->metric, own->owner, own->through, THROUGH}, weight->amount);
        if (own->caller != NO_INDEX)
            add_amount(totals, (Key){weight->metric, own->owner, own->caller, FROM}, weight->amount);
    }
    free(ownership.functions.items);
    free(owners);
}

Rows find_owner_totals(Walker *walker, const CodeKind *kinds) {
    Totals totals = {0};
    int64_t *wholes = allocate(walker->layer->metrics.count, sizeof *wholes);
    sum_weights(walker, kinds, &totals, wholes);
    keep_largest_parts(&totals);
    Index kept = 0;
    for (Index i = 0; i < totals.list.count; i++) {
        OwnerTotal *total = &totals.list.items[i];
        total->whole = wholes[total->key.metric];
        if (total->key.kind == WHOLE && total->key.owner != NO_WORK && total->amount > total->whole / 100)
            totals.list.items[kept++] = *total;
    }
    totals.list.count = kept;
    SORT(totals.list, by_metric_and_amount, NULL);
    kept = 0;
    for (Index i = 0; i < totals.list.count; i++)
        if (kept < MOST_OWNERS || totals.list.items[kept - MOST_OWNERS].key.metric != totals.list.items[i].key.metric)
            totals.list.items[kept++] = totals.list.items[i];
    totals.list.count = kept;
    interner_free(&totals.keys);
    free(wholes);
    return ROWS(totals.list, owner_row);
}
