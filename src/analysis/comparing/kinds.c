#include "analysis/comparing/kinds.h"

#define AS_KIND(kind, name, title) {name, title},
static const struct { const char *name, *title; } known[] = {KNOWN_KINDS(AS_KIND)};

Index kind_named(Kinds *kinds, Text name) {
    for (size_t i = kinds->count; i < COUNT_OF(known); i++)
        PUSH(*kinds, (Kind){copy_text(text_of(known[i].name)), copy_text(text_of(known[i].title))});
    for (Index i = 0; i < kinds->count; i++)
        if (text_is(name, kinds->items[i].name))
            return i;
    PUSH(*kinds, (Kind){copy_text(name), copy_text(name)});
    return kinds->count - 1;
}

void kinds_free(Kinds *kinds) {
    for (Index i = 0; i < kinds->count; i++) {
        free(kinds->items[i].name);
        free(kinds->items[i].title);
    }
    free(kinds->items);
}
