/* The one list of what is derived from a layer's records. Importing, narrowing, checking and upgrading all go by it. */
#ifndef TSDB_DERIVE_DERIVATIONS_H
#define TSDB_DERIVE_DERIVATIONS_H

#include "layer/rows.h"

/* What a derivation needs, and what the loader can be asked for. Tracks and arguments come with any of them. */
enum {
    PART_SPANS = 1,    /* Intervals and launches. */
    PART_POINTS = 2,   /* Instants, counters and flows. */
    PART_STACKS = 4,   /* With frames, metrics and weights. */
    PART_LOGS = 8,     /* Stalls, stages, a program's own events, and import notes. */
    PART_SAMPLES = 16, /* They need the stacks. */
    ALL_PARTS = 31,
};

/* X(name, needs, adds strings, tables). derive_NAME fills `rows` with one entry for each of the tables, in their order.
 * Rows may refer to those of the first. One that adds no strings changes nothing in the layer, and may run beside
 * others. The long ones come first, and the gaps, which alone keep much memory, last. */
// clang-format off
#define DERIVATIONS(X) \
    X(collectives, PART_SPANS, true, "collectives") \
    X(sample_totals, PART_STACKS | PART_SAMPLES | PART_LOGS, true, "sample_totals", "sample_weights", "_metric_totals") \
    X(stack_totals, PART_STACKS, true, "_functions", "_function_totals", "_module_totals", "_hot_paths", "_owner_totals") \
    X(compiling, PART_SPANS, true, "_compile_totals") \
    X(calls, PART_SPANS, false, "texts", "op_variants", "call_groups") \
    X(places, PART_SPANS | PART_POINTS, false, "_place_totals") \
    X(critical_path, PART_SPANS, false, "path_totals", "_savings") \
    X(memory, PART_SPANS | PART_POINTS, false, "_memory_totals", "_memory_levels") \
    X(coverage, PART_SPANS | PART_LOGS, false, "track_totals", "device_totals", "stream_totals", "step_totals", "steps", "_step_spans") \
    X(op_totals, PART_SPANS, false, "ops", "op_kernel_map") \
    X(code_totals, PART_SPANS, false, "modules", "code_totals") \
    X(name_totals, PART_SPANS, false, "name_totals") \
    X(launch_totals, PART_SPANS, false, "kernel_totals", "attribution_totals") \
    X(waits, PART_SPANS, false, "wait_totals") \
    X(gaps, PART_SPANS, false, "launch_gaps", "gap_totals")
// clang-format on

#define AS_DERIVER(name, ...) void derive_##name(Layer *layer, Rows *rows);
DERIVATIONS(AS_DERIVER)

enum { MOST_DERIVED_TABLES = 6 };

typedef struct {
    void (*derive)(Layer *layer, Rows *rows);
    unsigned needs;
    bool adds_strings;
    const char *tables[MOST_DERIVED_TABLES + 1]; /* Up to the first NULL. */
} Derivation;

#define AS_DERIVATION_NUMBER(name, ...) DERIVATION_##name,
enum { DERIVATIONS(AS_DERIVATION_NUMBER) DERIVATION_COUNT };

extern const Derivation derivations[DERIVATION_COUNT];

/* The format version in which the rules last changed. Upgrades derive older layers again, and the view _revisions
 * says what that means for summaries, which cannot be. */
enum { RULES_VERSION = 3 };

/* All that the derivations need. */
unsigned derivation_needs(void);

/* Where the layer keeps that derivation's rows, once it is linked. */
static inline Rows *derived_rows(const Layer *layer, size_t derivation) {
    return &layer->derived.items[derivation * MOST_DERIVED_TABLES];
}

#endif
