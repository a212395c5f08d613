/* A cost that one name lost and another gained has moved. The gainer then answers for both, so that only what is left
 * over counts as a change. */
#include "analysis/comparing/judging.h"
#include "base/sort.h"

/* Two costs are about as much if neither is more than this times the other. */
#define CLOSE_RATIO 1.5
/* A function that takes several others' places, or a part of one's, may be this many times smaller than they. */
#define LOOSE_RATIO 4.0
/* A function that is inlined in most of its calls keeps no more than this. */
#define REMNANT 0.2
/* A name that is still there has lost what it seems to only if its own test is this clear. */
#define CLEAR_P 0.05
/* With no repeats to test, only if it is this much of its cost. */
#define CLEAR_PART 0.5

enum { MOST_CANDIDATES = 500 };

typedef struct {
    Index key;
    double amount, left; /* What it lost or gained, and how much of that no move accounts for yet. */
    Index caller;        /* The one that it weighs most under, or NO_INDEX. */
    bool is_whole;       /* It vanished, or was added. */
    double largest_part; /* That it took from one loser. */
} Party;

typedef VECTOR(Party) Parties;

typedef struct {
    Comparison *comparison;
    Measurements *measurements;
    Index kind;
    Parties losers, gainers;
    Interner calls;        /* Pairs of callee and caller, */
    VECTOR(double) losses; /* and what the callee lost under that caller. */
} Moving;

static Change *change_of(const Moving *moving, const Party *party) {
    return &moving->comparison->changes.items[party->key];
}

static Index note_callers(Moving *moving, Index key) {
    Charges charges = charges_of(moving->measurements, key);
    Index chief = NO_INDEX;
    double most = 0;
    for (const Charge *charge = charges.first; charge < charges.end; charge++) {
        Index count = caller_count(moving->measurements, charge);
        Index pair[] = {key, count ? caller_at(moving->measurements, charge, count - 1) : NO_INDEX},
              index = intern(&moving->calls, KEY(pair));
        if (index >= moving->losses.count)
            PUSH(moving->losses, 0);
        moving->losses.items[index] -= charge_growth(moving->comparison, charge);
        chief = fabs(moving->losses.items[index]) > most ? pair[1] : chief;
        most = fmax(most, fabs(moving->losses.items[index]));
    }
    return chief;
}

static double loss_under(const Moving *moving, Index callee, Index caller) {
    Index pair[] = {callee, caller}, index = interner_find(&moving->calls, KEY(pair));
    return index < moving->losses.count ? moving->losses.items[index] : 0;
}

static int largest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const Party *)second)->amount, ((const Party *)first)->amount);
}

static void list_parties(Moving *moving) {
    const Comparison *comparison = moving->comparison;
    bool needs_own = kind_is_walked(moving->kind) || moving->kind == KIND_FRAME;
    for (Index key = 0; key < comparison->changes.count; key++) {
        const Change *change = &comparison->changes.items[key];
        double growth = change->tests[OWN].mean[NEW] - change->tests[OWN].mean[BASE];
        if (change->kind != moving->kind || (needs_own && !change->has_own) || growth == 0 ||
            change->replaces != NO_INDEX || !is_beyond_chance(comparison, change, OWN))
            continue;
        Party party = {key, fabs(growth), fabs(growth), NO_INDEX, only_side(comparison, change) != SIDE_COUNT, 0};
        Parties *parties = growth > 0 ? &moving->gainers : &moving->losers;
        if (party.is_whole || (change->present[BASE] && change->present[NEW]))
            PUSH(*parties, party);
    }
    Parties *both[] = {&moving->losers, &moving->gainers};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        SORT(*both[i], largest_first, NULL);
        both[i]->count = (Index)smaller(both[i]->count, MOST_CANDIDATES);
        for (Index at = 0; kind_is_walked(moving->kind) && at < both[i]->count; at++)
            both[i]->items[at].caller = note_callers(moving, both[i]->items[at].key);
    }
}

static bool is_only_on(const Moving *moving, Index key, int side) {
    return key != NO_INDEX && only_side(moving->comparison, &moving->comparison->changes.items[key]) == side;
}

static bool is_clear(const Moving *moving, const Party *party) {
    const Test *own = &change_of(moving, party)->tests[OWN];
    return moving->comparison->tested ? own->p <= CLEAR_P
                                      : party->amount >= CLEAR_PART * fmax(own->mean[BASE], own->mean[NEW]);
}

/* How much of the loss could have gone to that gainer. With `loosely`, only by the moves that need no close match. */
static double find_movable(const Moving *moving, const Party *loser, const Party *gainer, bool loosely) {
    const Change *lost = change_of(moving, loser);
    bool may_match = !loosely && (loser->is_whole ? gainer->is_whole || is_clear(moving, gainer)
                                                  : gainer->is_whole && is_clear(moving, loser));
    if (!kind_is_walked(moving->kind)) {
        bool has_gone = loser->is_whole || lost->count[NEW] <= lost->count[BASE] / CLOSE_RATIO;
        /* One that is still there gains from a span that was taken out of it, and so by longer calls on the CPU. */
        const Change *gained = change_of(moving, gainer);
        bool nests = moving->kind == KIND_OP_CPU || moving->kind == KIND_INTERVAL || moving->kind == KIND_FRAME;
        may_match &= (loser->is_whole && gainer->is_whole) ||
                     (nests && (gainer->is_whole || gained->count[NEW] == gained->count[BASE]));
        return may_match || (gainer->is_whole && has_gone) ? loser->left : 0;
    }
    double inlined = fmin(loser->left, loss_under(moving, loser->key, gainer->key));
    if (inlined > 0 && (loser->is_whole || lost->tests[OWN].mean[NEW] <= REMNANT * lost->tests[OWN].mean[BASE]))
        return inlined;
    bool are_related = loser->caller == gainer->caller || gainer->caller == loser->key ||
                       (is_only_on(moving, loser->caller, BASE) && is_only_on(moving, gainer->caller, NEW));
    return are_related && (may_match || (loser->is_whole && gainer->is_whole)) ? loser->left : 0;
}

static void take_over(Moving *moving, Party *loser, Party *gainer, double amount) {
    Comparison *comparison = moving->comparison;
    Change *from = change_of(moving, loser), *to = change_of(moving, gainer);
    const double *lost = values_of(moving->measurements, from->has_own ? OWN : TOTAL, from->key);
    bool had_own = to->has_own;
    for (Index i = 0; i < moving->measurements->repeats; i++)
        add_own(comparison, moving->measurements, to->key, i,
                (had_own ? 0 : fmax(0, values_of(moving->measurements, TOTAL, to->key)[i])) +
                    fmax(0, lost[i]) * amount / loser->amount);
    if (amount > gainer->largest_part)
        to->moved_from = intern(&comparison->texts, change_name(comparison, from));
    gainer->largest_part = fmax(gainer->largest_part, amount);
    gainer->left = fmax(0, gainer->left - amount);
    loser->left -= amount;
    if (loser->is_whole && (2 * loser->left <= loser->amount || !kind_is_walked(moving->kind)))
        from->verdict = VERDICT_MOVED;
}

/* A rename, or a function that was inlined or taken out of its caller. */
static void match_closely(Moving *moving, Party *gainer) {
    Party *best = NULL;
    double least = CLOSE_RATIO, amount = 0;
    for (Index i = 0; i < moving->losers.count; i++) {
        Party *loser = &moving->losers.items[i];
        double movable = find_movable(moving, loser, gainer, false);
        /* Of two that match, one that vanished is the likelier. */
        double ratio = movable > 0 ? fmax(movable / gainer->left, gainer->left / movable) : (double)INFINITY;
        if (ratio <= CLOSE_RATIO && (!best || (loser->is_whole != best->is_whole ? loser->is_whole : ratio < least))) {
            best = loser;
            least = ratio;
            amount = movable;
        }
    }
    if (!best)
        return;
    take_over(moving, best, gainer, amount);
    gainer->left = 0;
}

/* Several that became one, or one that became several. A span that does the work of several may well be far quicker. */
static void match_loosely(Moving *moving, Party *gainer, double all_gains) {
    double movable = 0;
    Index losers = 0;
    for (Index i = 0; i < moving->losers.count; i++) {
        double own = find_movable(moving, &moving->losers.items[i], gainer, true);
        movable += own;
        losers += own > 0;
    }
    double share = kind_is_walked(moving->kind) ? 1 : gainer->left / all_gains;
    double most = kind_is_walked(moving->kind) || moving->kind == KIND_FRAME ? LOOSE_RATIO
                  : losers > 1                                               ? (double)INFINITY
                                                                             : LOOSE_RATIO / 2;
    if (movable <= 0 || 2 * share * movable < gainer->left || share * movable > most * gainer->left)
        return;
    share = fmin(share, gainer->left / movable);
    for (Index i = 0; i < moving->losers.count; i++) {
        double amount = share * find_movable(moving, &moving->losers.items[i], gainer, true);
        if (amount > 0)
            take_over(moving, &moving->losers.items[i], gainer, amount);
    }
}

static void find_moves_of_kind(Comparison *comparison, Measurements *measurements, Index kind) {
    Moving moving = {.comparison = comparison, .measurements = measurements, .kind = kind};
    list_parties(&moving);
    double added = 0;
    for (int is_whole = 1; is_whole >= 0; is_whole--)
        for (Index i = 0; i < moving.gainers.count; i++)
            if (moving.gainers.items[i].is_whole == is_whole)
                match_closely(&moving, &moving.gainers.items[i]);
    for (Index i = 0; i < moving.gainers.count; i++)
        added += moving.gainers.items[i].is_whole ? moving.gainers.items[i].left : 0;
    for (Index i = 0; i < moving.gainers.count; i++) {
        Party *gainer = &moving.gainers.items[i];
        double left = gainer->left;
        if (left > 0)
            match_loosely(&moving, gainer, fmax(added, left));
        added -= gainer->is_whole ? left : 0;
        if (gainer->largest_part > 0)
            test_own_again(comparison, measurements, gainer->key);
    }
    interner_free(&moving.calls);
    free(moving.losses.items);
    free(moving.losers.items);
    free(moving.gainers.items);
}

void find_moves(Comparison *comparison, Measurements *measurements) {
    static const Index kinds[] = {KIND_OP_GPU, KIND_OP_CPU,   KIND_INTERVAL, KIND_WAIT,
                                  KIND_FRAME,  KIND_FUNCTION, KIND_THREAD};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        find_moves_of_kind(comparison, measurements, kinds[i]);
}
