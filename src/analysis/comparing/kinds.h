/* The kinds of cost that a comparison groups its rows by. The views decide which there are; this only orders and titles
 * them. */
#ifndef TSDB_ANALYSIS_COMPARING_KINDS_H
#define TSDB_ANALYSIS_COMPARING_KINDS_H

#include "base/memory.h"

// clang-format off
#define KNOWN_KINDS(X) \
    X(HEADLINE, "headline", "Headline figures") \
    X(KERNEL, "kernel", "Kernels") \
    X(OP_GPU, "op_gpu", "Ops, by GPU time") \
    X(OP_CPU, "op_cpu", "Ops, by CPU self time") \
    X(INTERVAL, "interval", "Intervals, by self time") \
    X(STAGE, "stage", "Encoders") \
    X(SYMBOL, "symbol", "Innermost functions") \
    X(STALL, "stall", "Stalls, by innermost function") \
    X(WAIT, "wait", "Waits of the thread that bounds the wall time, by function") \
    X(PATH, "path", "Critical path") \
    X(MODULE, "module", "Module classes") \
    X(FRAME, "frame", "Python functions") \
    X(FUNCTION, "function", "Functions, with what they call") \
    X(THREAD, "thread", "Threads") \
    X(CALLER, "caller", "Callers") \
    X(CALLEE, "callee", "Callees") \
    X(LINE, "line", "Lines, by self")
// clang-format on

#define AS_KIND_ENUM(kind, name, title) KIND_##kind,
enum { KNOWN_KINDS(AS_KIND_ENUM) };

#define AS_KIND_CHOICE(kind, name, title) "|" name
#define KIND_CHOICES (&KNOWN_KINDS(AS_KIND_CHOICE)[1])

/* These show the other kinds' costs from another side, so they trip the gate only when blamed or asked for by name. */
static inline bool kind_only_explains(Index kind) {
    return kind >= KIND_WAIT && kind <= KIND_LINE;
}

static inline bool kind_is_leaf(Index kind) {
    return kind == KIND_SYMBOL || kind == KIND_STALL;
}

/* Its rows come from walking stacks, and have owners. */
static inline bool kind_is_walked(Index kind) {
    return kind == KIND_FUNCTION || kind == KIND_WAIT;
}

static inline bool kind_drills_down(Index kind) {
    return kind >= KIND_CALLER && kind <= KIND_LINE;
}

typedef struct {
    char *name, *title;
} Kind;

/* Zero-initialise it. The known kinds come first, in their order. */
typedef VECTOR(Kind) Kinds;

/* Adds a kind that is not known, with its name for a title. */
Index kind_named(Kinds *kinds, Text name);
void kinds_free(Kinds *kinds);

#endif
