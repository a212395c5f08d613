/* Walks a layer's stacks by numbers, so that no work or memory goes by the length of a name. */
#ifndef TSDB_LAYER_WALKER_H
#define TSDB_LAYER_WALKER_H

#include "layer/layer.h"

/* The function that stands in for an empty stack. */
enum { NO_STACK_FUNCTION = 0 };

/* A function at one place: a frame, or one that it was inlined into. */
typedef struct {
    Index function; /* In Walker.names. */
    StringId module, file;
    uint32_t line;
} Site;

typedef struct {
    const Layer *layer;
    Interner names;
    VECTOR(Site) sites; /* That of an empty stack, and then each frame's, outermost first. */
    Index *first_site;  /* By frame, and one past the last. */
    VECTOR(Index) path; /* The sites of the stack in hand, from the root. */
} Walker;

Walker walker_of(const Layer *layer);
void walker_free(Walker *walker);

/* Fills `path`, which is never empty. */
void walk_stack(Walker *walker, Index stack);

static inline const Site *site_at(const Walker *walker, Index depth) {
    return &walker->sites.items[walker->path.items[depth]];
}

/* A place on a stack, for going down many side by side. */
typedef struct {
    Index stack, frames_left, site, sites_end;
} StackCursor;

/* It starts above the root. Each step gives a site, or NO_INDEX past the leaf. */
StackCursor cursor_on(const Walker *walker, Index stack);
Index cursor_step(const Walker *walker, StackCursor *cursor);

#endif
