#include "base/nearest.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/utf8.h"

enum { MOST_SHOWN = 6, LONGEST_SHOWN = 80, LONGEST_COMPARED = 400 };

typedef struct {
    Text name;
    size_t shared;
} Candidate;

static size_t longest_shared_run(Text a, Text b) {
    size_t longest = 0;
    for (size_t i = 0; i + longest < a.length; i++)
        for (size_t j = 0; j + longest < b.length; j++) {
            size_t run = 0;
            while (i + run < a.length && j + run < b.length &&
                   tolower((unsigned char)a.bytes[i + run]) == tolower((unsigned char)b.bytes[j + run]))
                run++;
            longest = run > longest ? run : longest;
        }
    return longest;
}

static int nearest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Candidate *a = first, *b = second;
    return a->shared != b->shared ? ORDER(b->shared, a->shared) : ORDER(a->name.length, b->name.length);
}

void add_nearest_names(Buffer *out, const Interner *names, Text wanted) {
    VECTOR(Candidate) candidates = {0};
    for (Index i = 0; i < interner_count(names); i++) {
        Text name = interner_key(names, i);
        PUSH(candidates, (Candidate){name, longest_shared_run(text_before(name, LONGEST_COMPARED), wanted)});
    }
    SORT(candidates, nearest_first, NULL);
    for (Index i = 0; i < candidates.count && i < MOST_SHOWN; i++) {
        Text shown = utf8_cut(candidates.items[i].name, LONGEST_SHOWN);
        buffer_add_string(out, i ? ", " : "");
        buffer_add(out, shown);
        buffer_add_string(out, shown.length < candidates.items[i].name.length ? "..." : "");
    }
    free(candidates.items);
}
