/* Where a cost grew: in which library functions under it, and under which callers, function or module. */
#include "analysis/comparing/judging.h"
#include "base/sort.h"

/* A part is named if it holds this share of the growth. */
#define LEAST_SHARE 0.15

enum { MOST_PARTS = 3, MOST_CALLERS = 4 };

typedef struct {
    Index of;
    double growth;
} Part;

typedef struct {
    Interner keys;
    VECTOR(Part) list;
} Parts;

static void add_growth(Parts *parts, Index of, double growth) {
    if (of == NO_INDEX)
        return;
    Index index = intern(&parts->keys, KEY(of));
    if (index >= parts->list.count)
        PUSH(parts->list, (Part){of, 0});
    parts->list.items[index].growth += growth;
}

static int largest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const Part *)second)->growth, ((const Part *)first)->growth);
}

static void parts_free(Parts *parts) {
    interner_free(&parts->keys);
    free(parts->list.items);
}

/* Frees the parts, which are texts. */
static void add_largest(Buffer *out, const Comparison *comparison, Parts *parts, double growth) {
    SORT(parts->list, largest_first, NULL);
    for (Index i = 0; i < parts->list.count && i < MOST_PARTS && parts->list.items[i].growth >= LEAST_SHARE * growth;
         i++) {
        buffer_separate(out, ", ");
        buffer_add(out, comparison_text(comparison, parts->list.items[i].of));
    }
    parts_free(parts);
}

static Index caller_above(const Measurements *measurements, const Charge *charge, Index distance) {
    Index count = caller_count(measurements, charge);
    return distance < count ? caller_at(measurements, charge, count - 1 - distance) : NO_INDEX;
}

/* Upwards, for as long as one chain of callers holds most of the growth. */
static void add_callers(Buffer *out, const Comparison *comparison, const Measurements *measurements, Charges charges,
                        double growth) {
    Index chain[MOST_CALLERS], length = 0;
    for (bool goes_on = true; goes_on && length < MOST_CALLERS; length += goes_on) {
        Parts callers = {0};
        for (const Charge *charge = charges.first; charge < charges.end; charge++) {
            Index shared = 0;
            while (shared < length && caller_above(measurements, charge, shared) == chain[shared])
                shared++;
            add_growth(&callers, shared < length ? NO_INDEX : caller_above(measurements, charge, length),
                       charge_growth(comparison, charge));
        }
        SORT(callers.list, largest_first, NULL);
        goes_on = callers.list.count && 2 * callers.list.items[0].growth > growth;
        chain[length] = goes_on ? callers.list.items[0].of : NO_INDEX;
        parts_free(&callers);
    }
    while (length--) {
        buffer_separate(out, " > ");
        buffer_add(out, change_name(comparison, &comparison->changes.items[chain[length]]));
    }
}

static Index keep_text(Comparison *comparison, Buffer *text) {
    Index index = text->length ? intern(&comparison->texts, buffer_text(text)) : NO_INDEX;
    buffer_free(text);
    return index;
}

static void locate(Comparison *comparison, const Measurements *measurements, Change *change) {
    Charges charges = charges_of(measurements, change->key);
    Parts libraries = {0}, places = {0};
    double growth = 0, backward = 0;
    for (const Charge *charge = charges.first; charge < charges.end; charge++) {
        double own = charge_growth(comparison, charge);
        add_growth(&libraries, charge->through, own);
        add_growth(&places, charge->place, own);
        growth += own;
        backward += charge->is_backward ? own : 0;
    }
    /* Not all of an op's time has a place. */
    growth = fmax(change->guilt, fmax(growth, kind_only_explains(change->kind) ? 0 : change_delta(change)));
    Buffer through = {0}, path = {0};
    add_largest(&through, comparison, &libraries, growth);
    add_largest(&path, comparison, &places, growth);
    add_callers(&path, comparison, measurements, charges, growth);
    if (backward >= (1 - LEAST_SHARE) * growth)
        buffer_add_string(&path, path.length ? " (backward pass)" : "the backward pass");
    else if (backward >= LEAST_SHARE * growth)
        buffer_add_string(&path, path.length ? " (forward and backward pass)" : "the forward and the backward pass");
    change->through = keep_text(comparison, &through);
    change->path = keep_text(comparison, &path);
}

void find_whereabouts(Comparison *comparison, const Measurements *measurements) {
    for (Index key = 0; key < comparison->changes.count; key++)
        if (comparison->changes.items[key].guilt > 0)
            locate(comparison, measurements, &comparison->changes.items[key]);
}
